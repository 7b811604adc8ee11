// The relay's packets. The engine sends a coordinate as 16 bits of eighths, which end at 4096.
//
// A packet is its kind, a count, that many (offset, upper 16 bits), and a body. The body has the
// engine's own forms, and each offset is that of a coordinate in it that needs more.
#ifndef FARLANDS_RELAY_PACKET_H
#define FARLANDS_RELAY_PACKET_H

#include <string.h>

// A library that exports a static of an inline function can never be unloaded.
#if defined(__GNUC__) && !defined(_WIN32) && !defined(__APPLE__)
#define FARLANDS_HIDDEN __attribute__((visibility("hidden")))
#else
#define FARLANDS_HIDDEN
#endif

namespace farlands FARLANDS_HIDDEN {

enum Kind { kEffect = 1, kSound, kParticles, kPositions, kMorePositions };

// Together they stay within the 192 bytes of a user message.
enum { kMostBody = 128, kMostWide = 20 };

// The first three are the engine's.
enum SoundFlag { kStop = 32, kNewVolume = 64, kNewPitch = 128, kRestart = 1 };

inline const char *message_name() { return "Farlands"; }

// Rounded as the engine does. What is no place at all is 0, and so is left to the engine.
inline int eighths(float coordinate) {
    const float scaled = coordinate * 8.0f;
    return scaled > -2e9f && scaled < 2e9f ? (int)scaled : 0;
}

inline bool is_wide(float coordinate) {
    return eighths(coordinate) < -32768 || eighths(coordinate) > 32767;
}

inline bool is_out_of_range(const float *point) {
    return is_wide(point[0]) || is_wide(point[1]) || is_wide(point[2]);
}

struct Packet {
    int kind, size, wide_count;
    bool is_overfull;
    unsigned char body[kMostBody], wide[kMostWide][3];

    void start(Kind own) {
        memset(this, 0, sizeof *this);
        kind = own;
    }

    void put(int value, int bytes) {
        is_overfull = is_overfull || size + bytes > kMostBody;
        for (int i = 0; i < bytes && !is_overfull; i++)
            body[size++] = (unsigned char)((unsigned)value >> 8 * i);
    }

    void put_coordinate(float coordinate) {
        const int value = eighths(coordinate);
        is_overfull = is_overfull || (is_wide(coordinate) && wide_count == kMostWide);
        if (is_wide(coordinate) && !is_overfull) {
            unsigned char *note = wide[wide_count++];
            note[0] = (unsigned char)size;
            note[1] = (unsigned char)((unsigned)value >> 16);
            note[2] = (unsigned char)((unsigned)value >> 24);
        }
        put(value, 2);
    }

    void put_point(const float *point) {
        for (int axis = 0; axis < 3; axis++)
            put_coordinate(point[axis]);
    }

    int wire_size() const { return 2 + 3 * wide_count + size; }
};

// Past the end it gives zeros, and is cut short.
struct Reader {
    int kind, size, at, wide_count;
    bool is_cut_short;
    const unsigned char *body, *wide;

    Reader(const void *bytes, int length)
        : kind(0), size(0), at(0), wide_count(0), is_cut_short(false), body(0), wide(0) {
        const unsigned char *all = (const unsigned char *)bytes;
        if (length < 2 || length < 2 + 3 * all[1])
            return;
        kind = all[0];
        wide_count = all[1];
        wide = all + 2;
        body = wide + 3 * wide_count;
        size = length - 2 - 3 * wide_count;
    }

    bool has_more() const { return at < size; }

    int u8() {
        is_cut_short = is_cut_short || !has_more();
        return has_more() ? body[at++] : 0;
    }

    int i16() {
        const int low = u8();
        return (short)(low | u8() << 8);
    }

    float coordinate() {
        const int offset = at;
        int value = i16();
        for (const unsigned char *note = wide; note < body; note += 3)
            if (note[0] == offset)
                value = (short)(note[1] | note[2] << 8) * 65536 + (value & 0xFFFF);
        return (float)value / 8.0f;
    }

    void point(float *to) {
        for (int axis = 0; axis < 3; axis++)
            to[axis] = coordinate();
    }
};

// The true coordinates of the mod's own message that comes next, which itself is sent unchanged.
struct Positions {
    enum { kMost = 256 };
    int count, next;
    float values[kMost];
};

inline Positions &positions() {
    static Positions own;
    return own;
}

// What READ_COORD should give, for what it has read.
inline float widened(float narrow) {
    Positions &own = positions();
    // A reader may skip some, so the next that agrees is taken. If none does, they were for another.
    while (own.next < own.count) {
        const float value = own.values[own.next++];
        if ((((unsigned)eighths(value) ^ (unsigned)eighths(narrow)) & 0xFFFF) == 0)
            return value;
    }
    return narrow;
}

}  // namespace farlands

#endif
