// The client's calls that play sounds.
#pragma once

struct event_api_s {
    void (*EV_PlaySound)(int, float *, int, const char *, float, float, int, int);
    void (*EV_StopSound)(int, int, const char *);
};
