/* A UCI engine that answers at once, so that a match measures only its manager.
 *
 * The variable INSTANT_GAMES names a file, each line of which is a game: a FEN, " moves", and its
 * moves. The engine finds the game by the FEN that it is sent, and answers with the next move.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_GAMES 100000

static char *games[MOST_GAMES];
static int count;

/* Returns the length of the board and the mover, which every manager writes in the same way. */
static size_t key_length(const char *fen) { return strcspn(fen, " ") + 2; }

static const char *find_game(const char *fen) {
    for (int i = 0; i < count; i++)
        if (!strncmp(games[i], fen, key_length(fen))) return games[i];
    exit(1);
}

int main(void) {
    FILE *file = fopen(getenv("INSTANT_GAMES"), "r");
    size_t size = 0;
    while (file && count < MOST_GAMES && getline(&games[count], &size, file) > 0) count++, size = 0;

    char *line = NULL;
    const char *game = "", *next = "";
    while (getline(&line, &size, stdin) > 0) {
        if (!strncmp(line, "position fen ", 13)) {
            if (strncmp(game, line + 13, key_length(line + 13))) game = find_game(line + 13);
            const char *played = strstr(line, " moves");
            next = strstr(game, " moves") + (played ? strcspn(played, "\r\n") : 6) + 1;
            continue;
        }
        if (!strncmp(line, "go", 2)) {
            int length = (int)strcspn(next, " \n");
            printf("info depth 1 seldepth 1 multipv 1 score cp 0 nodes 1 nps 1000 time 0 pv %.*s\n"
                   "bestmove %.*s\n", length, next, length, next);
        } else if (!strncmp(line, "isready", 7)) {
            puts("readyok");
        } else if (!strncmp(line, "uci\n", 4)) {
            puts("id name Instant\nid author Turnwire\nuciok");
        } else if (!strncmp(line, "quit", 4)) {
            break;
        }
        fflush(stdout);
    }
    return 0;
}
