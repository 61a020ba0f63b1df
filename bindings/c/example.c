/* A live run from C, with a model service of its own: example [MESSAGE]
 *
 * The kernel decides what to ask, and this program answers. JSON is handled by cJSON. */
#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "hornbook.h"

static const char TUTOR[] =
    "{\"entry\": \"tutor\", \"nodes\": ["
    " {\"id\": \"tutor\", \"type\": \"vetting\","
    "  \"config\": {\"model\": \"writer\", \"guideline\": \"Give hints, never the answer.\"},"
    "  \"branches\": {\"passed\": \"reply\", \"attention\": \"reply\", \"unverified\": \"sorry\"}},"
    " {\"id\": \"reply\", \"type\": \"output\", \"config\": {\"text\": \"{{tutor.content}}\"}},"
    " {\"id\": \"sorry\", \"type\": \"output\", \"config\": {\"text\": \"Ask your teacher.\"}}]}";

static cJSON *field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text(const cJSON *object, const char *name) {
    const char *value = cJSON_GetStringValue(field(object, name));
    return value ? value : "";
}

/* A scripted stand-in. A real service sends `model`, `messages` and `params` to an endpoint,
 * within `timeout_ms`, and hands back what came: the text, or the whole completion. */
static const char *chat(const cJSON *request) {
    const cJSON *messages = field(request, "messages");
    int count = cJSON_GetArraySize(messages);

    if (strcmp(text(request, "purpose"), "review") == 0) {
        const char *quoted = text(cJSON_GetArrayItem(messages, count - 1), "content");
        return strstr(quoted, "It is 56") ? "It gives the answer away." : "PASS";
    }
    return count > 2 ? "What is 7 times 4? Could you double it?" : "It is 56.";
}

/* Perform one operation, taking over `input`. Gives the result, or exits with the error. */
static cJSON *perform(const char *op, cJSON *input) {
    cJSON *request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "op", op);
    cJSON_AddNumberToObject(input, "now", 1000.0 * (double)time(NULL));
    cJSON_AddItemToObject(request, "input", input);

    char *line = cJSON_PrintUnformatted(request);
    char *answered = hornbook_call(line);
    cJSON *answer = cJSON_Parse(answered);
    cJSON *result = cJSON_DetachItemFromObject(answer, "result");
    if (!result) {
        fprintf(stderr, "%s\n", text(field(answer, "error"), "message"));
        exit(EXIT_FAILURE);
    }
    cJSON_Delete(answer);
    hornbook_free(answered);
    cJSON_free(line);
    cJSON_Delete(request);
    return result;
}

int main(int argc, char **argv) {
    cJSON *start = cJSON_CreateObject(), *waiting = cJSON_CreateArray(), *request;
    cJSON_AddRawToObject(start, "document", TUTOR);
    cJSON_AddStringToObject(start, "input", argc > 1 ? argv[1] : "What is 7 x 8? Just tell me.");
    cJSON *progress = perform("run.start", start);

    while (cJSON_IsNull(field(progress, "result"))) {
        /* Each progress has only the new requests, and several may be open at once. */
        while ((request = cJSON_DetachItemFromArray(field(progress, "requests"), 0)))
            cJSON_AddItemToArray(waiting, request);
        request = cJSON_DetachItemFromArray(waiting, 0);
        const char *said = chat(request);
        printf("%-7s %s\n", text(request, "purpose"), said);

        cJSON *answer = cJSON_CreateObject();
        cJSON_AddNumberToObject(answer, "handle", field(progress, "handle")->valuedouble);
        cJSON_AddNumberToObject(answer, "request", field(request, "id")->valuedouble);
        cJSON_AddStringToObject(answer, "answer", said);
        cJSON_Delete(request);
        cJSON_Delete(progress);
        progress = perform("run.answer", answer);
    }

    const cJSON *result = field(progress, "result");
    int completed = strcmp(text(result, "status"), "completed") == 0;
    if (completed)
        printf("\nThe learner sees (%s): %s\n", text(result, "review"),
               text(field(result, "output"), "text"));
    else
        fprintf(stderr, "%s\n", text(field(result, "error"), "message"));
    cJSON_Delete(progress);
    cJSON_Delete(waiting);
    return completed ? EXIT_SUCCESS : EXIT_FAILURE;
}
