/* cli/main.c: picks the command. */
#include <stdio.h>

#include "cli/status.h"

int main(int argc, char **argv) {
    fprintf(stderr, "tenpin: unknown command '%s'\n", argc > 1 ? argv[1] : "");
    return STATUS_CANNOT;
}
