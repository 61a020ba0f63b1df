/* Eight threads race on the first call, and each checks its own answers. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "hornbook.h"

static void *ask(void *wrong) {
    for (int i = 0; i < 200; i++) {
        char request[120], expected[60];
        long number = (long)wrong % 1000 + i;
        sprintf(request, "{\"op\":\"expressions\",\"input\":{\"expression\":\"%ld * 2\"}}", number);
        sprintf(expected, "{\"result\":{\"value\":%ld}}", 2 * number);
        char *answer = hornbook_call(request);
        *(int *)wrong += strcmp(answer, expected) != 0;
        hornbook_free(answer);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[8];
    int wrong[8] = {0}, all = 0;
    for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, ask, &wrong[i]);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL), all += wrong[i];
    char *answer = hornbook_call(NULL);
    printf("%d wrong\n%s\n", all, answer);
    hornbook_free(answer);
    hornbook_free(NULL);
    return 0;
}
