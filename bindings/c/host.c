/* The line protocol over libhornbook: one JSON request in, one flushed answer out. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "hornbook.h"

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length;

    while ((length = getline(&line, &capacity, stdin)) != -1) {
        /* A NUL would end the request early. Another control character is as invalid in JSON. */
        for (ssize_t i = 0; i < length; i++)
            if (line[i] == '\0') line[i] = '\1';
        char *answer = hornbook_call(line);
        if (!answer || puts(answer) == EOF || fflush(stdout) == EOF) return EXIT_FAILURE;
        hornbook_free(answer);
    }
    free(line);
    return EXIT_SUCCESS;
}
