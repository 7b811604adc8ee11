// The server's end of the relay. It stands between the game and the engine's functions, passes on all
// that is in range, and sends the rest as packets.
#ifndef FARLANDS_RELAY_SERVER_H
#define FARLANDS_RELAY_SERVER_H

#include "relay_messages.h"

namespace farlands FARLANDS_HIDDEN {

// The engine's flag for a sound that starts with the level.
enum { kSpawning = 256 };

// Brings the list of loops up to date. Returns whether the sound has just joined it.
inline bool note_loop(const Sound &sound, bool is_spawning) {
    Lasting *known = find_loop(sound);
    if (sound.flags & kStop) {
        if (known)
            known->what = Lasting::kFree;
    } else if (known && (sound.flags & (kNewVolume | kNewPitch))) {
        known->sound.volume = sound.flags & kNewVolume ? sound.volume : known->sound.volume;
        known->sound.pitch = sound.flags & kNewPitch ? sound.pitch : known->sound.pitch;
    } else if (known) {
        known->sound = sound;
    } else if (is_out_of_range(sound.origin) && (is_spawning || is_looped(sound.sample))) {
        Lasting item;
        item.what = Lasting::kLoop;
        item.sound = sound;
        keep(item);
        return true;
    }
    return false;
}

// Returns whether it has been dealt with.
inline bool relay_sound(const edict_t *entity, const float *origin, int channel, const char *sample, float volume,
                        float attenuation, int flags, int pitch) {
    const bool is_plain = !(flags & ~(kStop | kNewVolume | kNewPitch | kSpawning)) && channel >= 0 && channel < 8;
    if (!is_plain || !sample || !*sample || strlen(sample) > (size_t)Sound::kLongestName)
        return false;
    Sound sound;
    memcpy(sound.origin, origin, sizeof sound.origin);
    strcpy(sound.sample, sample);
    sound.entity = entity ? engine().pfnIndexOfEdict(entity) : 0;
    sound.channel = *sample == '*' && channel != CHAN_STATIC ? CHAN_STREAM : channel;
    sound.flags = flags & ~kSpawning;
    sound.pitch = clamped((float)pitch, 0, 255);
    sound.volume = clamped(volume * 255.0f, 0, 255);
    sound.attenuation = clamped(attenuation * 64.0f, 0, 255);
    const bool is_out = is_out_of_range(origin);
    if (is_out)
        name_sentence(sound);
    // What began out of range may be stopped within it.
    const bool is_kept = channel == CHAN_STATIC && note_loop(sound, (flags & kSpawning) != 0);
    if (is_out && (level().has_players || !is_kept)) {
        const bool is_for_all = channel == CHAN_STATIC || (flags & kStop);
        send_packet(sound.packet(), is_for_all ? MSG_ALL : MSG_PAS, origin, 0);
    }
    return is_out;
}

inline void emit_sound(edict_t *entity, int channel, const char *sample, float volume, float attenuation, int flags, int pitch) {
    float middle[3] = {0.0f, 0.0f, 0.0f};
    for (int axis = 0; entity && axis < 3; axis++)
        middle[axis] = entity->v.origin[axis] + (entity->v.mins[axis] + entity->v.maxs[axis]) / 2.0f;
    if (!relay_sound(entity, middle, channel, sample, volume, attenuation, flags, pitch))
        engine().pfnEmitSound(entity, channel, sample, volume, attenuation, flags, pitch);
}

// SDKs differ on whether the place is const.
template <typename Place>
void emit_ambient(edict_t *entity, Place origin, const char *sample, float volume, float attenuation, int flags, int pitch) {
    if (!relay_sound(entity, origin, CHAN_STATIC, sample, volume, attenuation, flags, pitch))
        engine().pfnEmitAmbientSound(entity, origin, sample, volume, attenuation, flags, pitch);
}

inline void static_decal(const float *origin, int texture, int entity, int model) {
    if (!is_out_of_range(origin)) {
        engine().pfnStaticDecal(origin, texture, entity, model);
        return;
    }
    const Decal decal = {{origin[0], origin[1], origin[2]}, texture, entity, model};
    Lasting item;
    item.what = Lasting::kNewDecal;
    item.decal = decal;
    keep(item);
    if (level().has_players)
        send_lasting(item, MSG_ALL, 0);
}

inline void particle_effect(const float *origin, const float *direction, float colour, float count) {
    if (!is_out_of_range(origin)) {
        engine().pfnParticleEffect(origin, direction, colour, count);
        return;
    }
    Packet packet;
    packet.start(kParticles);
    packet.put_point(origin);
    for (int axis = 0; axis < 3; axis++)
        packet.put(clamped(direction[axis] * 16.0f, -128, 127), 1);
    packet.put(clamped(colour, 0, 255), 1);
    packet.put(clamped(count, 0, 255), 1);
    send_packet(packet, MSG_BROADCAST, 0, 0);
}

// For GiveFnptrsToDll. Returns the functions that the game should take in place of the engine's.
inline enginefuncs_t *hook_engine(const enginefuncs_t *given, globalvars_t *globals) {
    Server &own = server();
    own.engine = own.hooked = *given;
    own.globals = globals;
    own.hooked.pfnMessageBegin = begin_message;
    own.hooked.pfnMessageEnd = end_message;
    own.hooked.pfnWriteByte = write_byte;
    own.hooked.pfnWriteChar = write_char;
    own.hooked.pfnWriteShort = write_short;
    own.hooked.pfnWriteLong = write_long;
    own.hooked.pfnWriteEntity = write_entity;
    own.hooked.pfnWriteAngle = write_angle;
    own.hooked.pfnWriteCoord = write_coordinate;
    own.hooked.pfnWriteString = write_string;
    own.hooked.pfnEmitSound = emit_sound;
    own.hooked.pfnEmitAmbientSound = emit_ambient;
    own.hooked.pfnStaticDecal = static_decal;
    own.hooked.pfnParticleEffect = particle_effect;
    return &own.hooked;
}

// For the end of ServerActivate, so that the mod's own messages keep their numbers.
inline void level_starts() {
    if (server().globals && !server().message)
        server().message = engine().pfnRegUserMsg(message_name(), -1);
}

}  // namespace farlands

#endif
