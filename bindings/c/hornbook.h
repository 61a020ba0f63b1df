/* libhornbook: Hornbook's kernel for C, and for any language that can call C.
 * The requests and answers are those of spec/protocol.md. */
#ifndef HORNBOOK_H
#define HORNBOOK_H

#ifdef __cplusplus
extern "C" {
#endif

/* Answer one JSON request, in UTF-8, with one line of ASCII JSON.
 *
 * Bad input, a NULL request included, gives an answer with an `error`. The result is NULL
 * only when memory runs out. Any thread may call this; calls take turns. The first one
 * starts an embedded Python. Give each answer to hornbook_free. */
char *hornbook_call(const char *request);

/* Free an answer. NULL is ignored. */
void hornbook_free(char *answer);

#ifdef __cplusplus
}
#endif

#endif
