// A sound as the relay sends it, and what the mod's files say of it.
#ifndef FARLANDS_RELAY_SOUNDS_H
#define FARLANDS_RELAY_SOUNDS_H

#include "relay_engine.h"

#include <stdlib.h>

namespace farlands FARLANDS_HIDDEN {

struct Sound {
    enum { kLongestName = 100 };
    float origin[3];
    // Volume is in 255ths, and attenuation in 64ths.
    int entity, channel, flags, pitch, volume, attenuation;
    char sample[kLongestName + 1];

    Packet packet() const {
        Packet own;
        own.start(kSound);
        own.put_point(origin);
        own.put(entity, 2);
        const int bytes[5] = {channel, flags, pitch, volume, attenuation};
        for (int i = 0; i < 5; i++)
            own.put(bytes[i], 1);
        for (const char *letter = sample; *letter; letter++)
            own.put(*letter, 1);
        return own;
    }
};

// A file below sound/, for as long as this lives. It is empty if there is none.
struct SoundFile {
    int size;
    unsigned char *bytes;

    explicit SoundFile(const char *name) : size(0) {
        char path[Sound::kLongestName + 8] = "sound/";
        strcat(path, name);
        bytes = engine().pfnLoadFileForMe(path, &size);
        size = bytes ? size : 0;
    }

    ~SoundFile() {
        if (bytes)
            engine().pfnFreeFile(bytes);
    }
};

// A WAV loops if it has a cue.
inline bool is_looped(const char *sample) {
    if (*sample == '!' || *sample == '*')
        return false;
    const SoundFile file(sample);
    for (int at = 12; at <= file.size - 8;) {
        const unsigned char *chunk = file.bytes + at;
        if (memcmp(chunk, "cue ", 4) == 0)
            return true;
        const unsigned length = chunk[4] | chunk[5] << 8 | chunk[6] << 16 | (unsigned)chunk[7] << 24;
        if (length >= (unsigned)(file.size - at))
            break;
        at += 8 + (int)(length + length % 2);
    }
    return false;
}

// The server knows a sentence as !12, and a client library must ask for it by name.
inline void name_sentence(Sound &sound) {
    if (sound.sample[0] != '!' || sound.sample[1] < '0' || sound.sample[1] > '9')
        return;
    const SoundFile file("sentences.txt");
    int earlier = atoi(sound.sample + 1);
    for (int at = 0; at < file.size; at++) {
        while (at < file.size && file.bytes[at] == ' ')
            at++;
        const int start = at, first = at < file.size ? file.bytes[at] | 32 : 0;
        while (at < file.size && file.bytes[at] > ' ')
            at++;
        const int length = at - start;
        bool has_words = false;
        for (; at < file.size && file.bytes[at] != '\n'; at++)
            has_words = has_words || file.bytes[at] == ' ';
        if (first >= 'a' && first <= 'z' && has_words && earlier-- == 0 && length < Sound::kLongestName) {
            memcpy(sound.sample + 1, file.bytes + start, (size_t)length);
            sound.sample[1 + length] = 0;
            return;
        }
    }
}

}  // namespace farlands

#endif
