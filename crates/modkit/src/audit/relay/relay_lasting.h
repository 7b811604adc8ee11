// What a player must be sent who joins or loads later: looping sounds, static decals and the
// effects that the game sends to MSG_INIT.
#ifndef FARLANDS_RELAY_LASTING_H
#define FARLANDS_RELAY_LASTING_H

#include "relay_sounds.h"

#include <stdio.h>

namespace farlands FARLANDS_HIDDEN {

struct Decal {
    float origin[3];
    int texture, entity, model;
};

struct Lasting {
    enum { kFree, kLoop, kNewDecal, kSavedDecal, kSentOnce } what;
    union {
        Sound sound;
        Decal decal;
        Packet packet;
    };
};

struct Level {
    enum { kMostPlayers = 32 };
    Lasting *items;
    int count, room;
    bool has_players, has_new_decals;
    struct {
        bool has_all;
        int next;
        float due;
    } players[kMostPlayers];
};

inline Level &level() {
    static Level own;
    return own;
}

// Null if there is no memory for it.
inline Lasting *new_lasting() {
    Level &own = level();
    for (int i = 0; i < own.count; i++)
        if (own.items[i].what == Lasting::kFree)
            return &own.items[i];
    if (own.count == own.room) {
        void *larger = realloc(own.items, (size_t)(2 * own.room + 16) * sizeof(Lasting));
        if (!larger)
            return 0;
        own.items = (Lasting *)larger;
        own.room = 2 * own.room + 16;
    }
    return &own.items[own.count++];
}

inline Lasting *find_loop(const Sound &sound) {
    for (Lasting *item = level().items; item < level().items + level().count; item++)
        if (item->what == Lasting::kLoop && item->sound.entity == sound.entity && strcmp(item->sound.sample, sound.sample) == 0)
            return item;
    return 0;
}

// A load numbers entities anew, but not their models. It is -1 if the entity has gone.
inline int bearer_of(const Decal &decal) {
    if (decal.entity <= 0)
        return 0;
    const int count = server().globals->maxEntities;
    for (int step = 0; step < count; step++) {
        const int index = (decal.entity + step) % count;
        const edict_t *entity = entity_at(index);
        if (entity && entity->v.modelindex == decal.model)
            return index;
    }
    return -1;
}

// Returns how many bytes it has sent.
inline int send_lasting(const Lasting &item, int destination, edict_t *player) {
    Packet packet;
    if (item.what == Lasting::kFree) {
        return 0;
    } else if (item.what == Lasting::kSentOnce) {
        packet = item.packet;
    } else if (item.what == Lasting::kLoop) {
        // The player may have been there for its start.
        Sound again = item.sound;
        again.flags = kRestart;
        packet = again.packet();
    } else {
        const int bearer = bearer_of(item.decal);
        if (bearer < 0)
            return 0;
        packet.start(kEffect);
        packet.put(TE_BSPDECAL, 1);
        packet.put_point(item.decal.origin);
        packet.put(item.decal.texture, 2);
        packet.put(bearer, 2);
        packet.put(item.decal.model, 2);
    }
    send_packet(packet, destination, 0, player);
    return packet.wire_size();
}

inline void keep(const Lasting &item) {
    if (Lasting *slot = new_lasting())
        *slot = item;
    level().has_new_decals = level().has_new_decals || item.what == Lasting::kNewDecal;
}

// The game deletes an infodecal once it has been sent. So that a saved game has them, they are kept as
// text in a few info_target entities of this netname.
inline const char *store_name() { return "farlands_decals"; }

inline void store_text(const char *text) {
    if (edict_t *store = engine().pfnCreateNamedEntity(engine().pfnAllocString("info_target"))) {
        store->v.netname = engine().pfnAllocString(store_name());
        store->v.message = engine().pfnAllocString(text);
    }
}

inline void save_decals() {
    enum { kLongestDecal = 80 };
    char text[4000] = "";
    int length = 0;
    for (Lasting *item = level().items; item < level().items + level().count; item++) {
        if (item->what != Lasting::kNewDecal)
            continue;
        if (length + kLongestDecal > (int)sizeof text) {
            store_text(text);
            length = 0;
        }
        const Decal &own = item->decal;
        length += sprintf(text + length, "%d %d %d %d %d %d ", eighths(own.origin[0]), eighths(own.origin[1]),
                          eighths(own.origin[2]), own.texture, own.entity, own.model);
        item->what = Lasting::kSavedDecal;
    }
    if (length > 0)
        store_text(text);
    level().has_new_decals = false;
}

inline void load_decals() {
    for (int index = 1; index < server().globals->maxEntities; index++) {
        const edict_t *store = entity_at(index);
        if (!store || strcmp(engine().pfnSzFromIndex(store->v.netname), store_name()) != 0)
            continue;
        const char *text = engine().pfnSzFromIndex(store->v.message);
        Lasting item;
        item.what = Lasting::kSavedDecal;
        Decal &own = item.decal;
        int at[3], length = 0;
        while (sscanf(text, "%d %d %d %d %d %d%n", at, at + 1, at + 2, &own.texture, &own.entity, &own.model, &length) == 6) {
            for (int axis = 0; axis < 3; axis++)
                own.origin[axis] = (float)at[axis] / 8.0f;
            keep(item);
            text += length;
        }
    }
}

// From 0, or -1 for what is no player.
inline int slot_of(const edict_t *player) {
    const int slot = server().globals && player ? engine().pfnIndexOfEdict(player) - 1 : -1;
    return slot < Level::kMostPlayers ? slot : -1;
}

// For ClientPutInServer.
inline void player_joins(const edict_t *player) {
    if (slot_of(player) >= 0)
        memset(&level().players[slot_of(player)], 0, sizeof level().players[0]);
}

// For PlayerPreThink, which is first called once the player's client has the level.
inline void player_thinks(edict_t *player) {
    // Bytes in a tenth of a second. A client is dropped if some 4,000 are waiting for it.
    enum { kBurst = 400 };
    const int slot = slot_of(player);
    if (slot < 0)
        return;
    Level &own = level();
    if (!own.has_players)
        load_decals();
    own.has_players = true;
    if (own.has_new_decals && server().globals->maxClients == 1)
        save_decals();
    if (own.players[slot].has_all || server().globals->time < own.players[slot].due)
        return;
    int &next = own.players[slot].next;
    for (int sent = 0; sent < kBurst && next < own.count; next++)
        sent += send_lasting(own.items[next], MSG_ONE, player);
    own.players[slot].has_all = next == own.count;
    own.players[slot].due = server().globals->time + 0.1f;
}

// For ServerDeactivate.
inline void level_ends() {
    free(level().items);
    memset(&level(), 0, sizeof(Level));
}

}  // namespace farlands

#endif
