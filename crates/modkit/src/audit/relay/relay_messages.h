// Holds back each message until its end, when it is known whether a coordinate is out of range.
#ifndef FARLANDS_RELAY_MESSAGES_H
#define FARLANDS_RELAY_MESSAGES_H

#include "relay_effects.h"
#include "relay_lasting.h"

namespace farlands FARLANDS_HIDDEN {

// The engine's temporary entities, and the least number that either engine gives a user message.
enum { kTemporaryEntity = 23, kFirstUserMessage = 60 };

enum Form { kByte, kChar, kShort, kLong, kEntity, kAngle, kCoordinate, kString };

struct Field {
    Form form;
    // For a string, its place in the message's text.
    int number;
    float real;
};

// A message that outgrows this is far too long for the stock engine, and goes on as it is.
struct Held {
    bool is_open, has_origin, has_wide;
    int destination, type, count, text_size;
    float origin[3];
    edict_t *player;
    Field fields[2048];
    char text[2048];
};

inline Held &held() {
    static Held own;
    return own;
}

inline void pass_on(const Field &field, const char *text) {
    switch (field.form) {
    case kByte: engine().pfnWriteByte(field.number); break;
    case kChar: engine().pfnWriteChar(field.number); break;
    case kShort: engine().pfnWriteShort(field.number); break;
    case kLong: engine().pfnWriteLong(field.number); break;
    case kEntity: engine().pfnWriteEntity(field.number); break;
    case kAngle: engine().pfnWriteAngle(field.real); break;
    case kCoordinate: engine().pfnWriteCoord(field.real); break;
    case kString: engine().pfnWriteString(text); break;
    }
}

// Gives the engine the calls that have been held back.
inline void release_held() {
    Held &own = held();
    if (!own.is_open)
        return;
    own.is_open = false;
    engine().pfnMessageBegin(own.destination, own.type, own.has_origin ? own.origin : 0, own.player);
    for (const Field *field = own.fields; field < own.fields + own.count; field++)
        pass_on(*field, field->form == kString ? own.text + field->number : 0);
}

inline void hold(Form form, int number, float real, const char *text) {
    Held &own = held();
    const size_t length = text ? strlen(text) + 1 : 0;
    const bool is_full = own.count == (int)(sizeof own.fields / sizeof(Field)) || length > sizeof own.text - (size_t)own.text_size;
    if (is_full || (form == kString && !text))
        release_held();
    const Field field = {form, text ? own.text_size : number, real};
    if (!own.is_open) {
        pass_on(field, text);
        return;
    }
    if (text)
        memcpy(own.text + own.text_size, text, length);
    own.text_size += (int)length;
    own.fields[own.count++] = field;
    own.has_wide = own.has_wide || (form == kCoordinate && is_wide(real));
}

inline void write_byte(int value) { hold(kByte, value, 0.0f, 0); }
inline void write_char(int value) { hold(kChar, value, 0.0f, 0); }
inline void write_short(int value) { hold(kShort, value, 0.0f, 0); }
inline void write_long(int value) { hold(kLong, value, 0.0f, 0); }
inline void write_entity(int value) { hold(kEntity, value, 0.0f, 0); }
inline void write_angle(float value) { hold(kAngle, 0, value, 0); }
inline void write_coordinate(float value) { hold(kCoordinate, 0, value, 0); }
inline void write_string(const char *value) { hold(kString, 0, 0.0f, value); }

inline void begin_message(int destination, int type, const float *origin, edict_t *player) {
    // If the last one was never ended, the engine is the one to say so.
    release_held();
    Held &own = held();
    own.is_open = true;
    own.has_origin = origin != 0;
    own.has_wide = false;
    own.destination = destination;
    own.type = type;
    own.count = own.text_size = 0;
    own.player = player;
    if (origin)
        memcpy(own.origin, origin, sizeof own.origin);
    if (type != kTemporaryEntity && type < kFirstUserMessage)
        release_held();
}

inline void send_for_held(const Packet &packet) {
    const Held &own = held();
    send_packet(packet, own.destination, own.has_origin ? own.origin : 0, own.player);
}

// Returns whether it has gone as a packet.
inline bool relay_effect() {
    const Held &own = held();
    Lasting item;
    Packet &packet = item.packet;
    packet.start(kEffect);
    for (const Field *field = own.fields; field < own.fields + own.count; field++) {
        if (field->form == kString)
            return false;
        if (field->form == kCoordinate)
            packet.put_coordinate(field->real);
        else if (field->form == kAngle)
            packet.put(eighths(field->real * 32.0f / 360.0f), 1);
        else
            packet.put(field->number, field->form == kLong ? 4 : field->form <= kChar ? 1 : 2);
    }
    if (packet.is_overfull || !fields_of(packet.body[0]))
        return false;
    item.what = Lasting::kSentOnce;
    if (own.destination != MSG_INIT)
        send_for_held(packet);
    else if (level().has_players)
        send_lasting(item, MSG_ALL, 0);
    if (own.destination == MSG_INIT)
        keep(item);
    return true;
}

// Goes ahead of a user message, whose size and bytes therefore stay as the mod and its plugins know them.
inline void announce_positions() {
    const Held &own = held();
    Packet packet;
    packet.start(kPositions);
    for (const Field *field = own.fields; field < own.fields + own.count; field++) {
        if (field->form != kCoordinate)
            continue;
        if (packet.size == 2 * kMostWide) {
            send_for_held(packet);
            packet.start(kMorePositions);
        }
        packet.put_coordinate(field->real);
    }
    send_for_held(packet);
}

inline void end_message() {
    Held &own = held();
    if (own.is_open && own.has_wide) {
        if (own.type != kTemporaryEntity) {
            announce_positions();
        } else if (relay_effect()) {
            own.is_open = false;
            return;
        }
    }
    release_held();
    engine().pfnMessageEnd();
}

}  // namespace farlands

#endif
