/* The library's own part: starting Python, taking turns, and always having an answer.
 * build.py generates the rest with cffi, and defines HORNBOOK_PYTHON and HORNBOOK_LIBPYTHON. */
#include <Python.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "hornbook.h"

/* hornbook_kernel.call, in memory from strdup. NULL if the kernel could not be loaded. */
char *hornbook_kernel_call(const char *request);

static const char NO_KERNEL[] =
    "{\"error\":{\"code\":\"internal_error\",\"message\":\"libhornbook could not load the kernel; "
    "standard error has the cause. Set HORNBOOK_PYTHON to a Python that has Hornbook installed, "
    "of the version that the library was built with.\"}}";

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* Start Python as the given interpreter would, so that it finds the same packages, but leave
 * the host's signals, locale and streams alone, and ignore its PYTHON* variables. */
static int start_python(void) {
    const char *chosen = getenv("HORNBOOK_PYTHON");
    PyConfig config;
    PyStatus status;

    if (Py_IsInitialized()) return 1;
    /* A host that loaded us privately, as Java does, hides libpython from extension modules. */
    dlopen(HORNBOOK_LIBPYTHON, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
    PyConfig_InitIsolatedConfig(&config);
    status = PyConfig_SetBytesString(&config, &config.executable, chosen ? chosen : HORNBOOK_PYTHON);
    if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    if (PyStatus_Exception(status)) {
        fprintf(stderr, "libhornbook: %s\n", status.err_msg ? status.err_msg : "Python did not start");
        return 0;
    }
    PyEval_SaveThread();
    return 1;
}

char *hornbook_call(const char *request) {
    static enum { UNTRIED, STARTED, FAILED } python = UNTRIED;
    char *answer = NULL;

    pthread_mutex_lock(&turn);
    if (python == UNTRIED) python = start_python() ? STARTED : FAILED;
    if (python == STARTED) answer = hornbook_kernel_call(request ? request : "");
    pthread_mutex_unlock(&turn);
    return answer ? answer : strdup(NO_KERNEL);
}

void hornbook_free(char *answer) { free(answer); }
