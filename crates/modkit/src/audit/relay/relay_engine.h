// What the server's parts of the relay share.
#ifndef FARLANDS_RELAY_ENGINE_H
#define FARLANDS_RELAY_ENGINE_H

#include "relay_packet.h"

namespace farlands FARLANDS_HIDDEN {

struct Server {
    // The engine's own functions, and those that the game is given in their place.
    enginefuncs_t engine, hooked;
    // Null in a library whose GiveFnptrsToDll has no hook.
    globalvars_t *globals;
    // The number of the relay's user message; 0 until the first level has started.
    int message;
};

inline Server &server() {
    static Server own;
    return own;
}

inline enginefuncs_t &engine() { return server().engine; }

inline void send_packet(const Packet &packet, int destination, const float *origin, edict_t *player) {
    if (!server().message)
        return;
    engine().pfnMessageBegin(destination, server().message, origin, player);
    engine().pfnWriteByte(packet.kind);
    engine().pfnWriteByte(packet.wide_count);
    for (int i = 0; i < 3 * packet.wide_count; i++)
        engine().pfnWriteByte(packet.wide[i / 3][i % 3]);
    for (int at = 0; at < packet.size; at++)
        engine().pfnWriteByte(packet.body[at]);
    engine().pfnMessageEnd();
}

// Null if that slot is free.
inline edict_t *entity_at(int index) {
    edict_t *entity = index < server().globals->maxEntities ? engine().pfnPEntityOfEntIndex(index) : 0;
    return entity && !entity->free ? entity : 0;
}

inline int clamped(float value, int low, int high) {
    return value >= (float)high ? high : value > (float)low ? (int)value : low;
}

}  // namespace farlands

#endif
