// The fields of each temporary entity that has a place in the world.
#ifndef FARLANDS_RELAY_EFFECTS_H
#define FARLANDS_RELAY_EFFECTS_H

#include "relay_packet.h"

namespace farlands FARLANDS_HIDDEN {

// A letter for each field after the kind, or null for a kind that is left to the engine.
//
//   p three coordinates   c one        a an angle            s a short     S in tenths   o if it is there
//   b a byte              t in tenths  h in hundredths       x in tens     f in 255ths
inline const char *fields_of(int kind) {
    switch (kind) {
    case TE_GUNSHOT: case TE_TAREXPLOSION: case TE_SPARKS: case TE_LAVASPLASH: case TE_TELEPORT:
        return "p";
    case TE_TRACER: case TE_SHOWLINE: return "pp";
    case TE_BEAMPOINTS: return "ppsbttthfffft";
    case TE_BEAMENTPOINT: return "spsbttthfffft";
    case TE_BEAMTORUS: case TE_BEAMDISK: case TE_BEAMCYLINDER: return "ppsbttbhfffft";
    case TE_LIGHTNING: return "pptths";
    case TE_BEAMSPRITE: return "ppss";
    case TE_EXPLOSION: return "pstbb";
    case TE_EXPLOSION2: return "pbb";
    case TE_SMOKE: return "pstb";
    case TE_ARMOR_RICOCHET: return "pt";
    case TE_SPRITE: return "pstf";
    case TE_GLOWSPRITE: return "psttf";
    case TE_SPRITETRAIL: return "ppsbttxx";
    case TE_SPRAY: return "ppsbbbb";
    case TE_SPRITE_SPRAY: return "ppsbbb";
    case TE_DLIGHT: return "pxbbbtx";
    case TE_ELIGHT: return "spcbbbtc";
    case TE_WORLDDECAL: case TE_WORLDDECALHIGH: return "pb";
    case TE_DECAL: case TE_DECALHIGH: return "pbs";
    case TE_BSPDECAL: return "psso";
    case TE_GUNSHOTDECAL: return "psb";
    case TE_PLAYERDECAL: return "bpsb";
    case TE_BLOOD: case TE_BLOODSTREAM: return "ppbb";
    case TE_BLOODSPRITE: return "pssbb";
    case TE_MODEL: return "ppasbt";
    case TE_EXPLODEMODEL: return "pcsst";
    case TE_BREAKMODEL: return "pppxsbtb";
    case TE_BUBBLES: case TE_BUBBLETRAIL: return "ppcsbc";
    case TE_LINE: case TE_BOX: return "ppSbbb";
    case TE_IMPLOSION: return "pbbt";
    case TE_STREAK_SPLASH: return "ppbsss";
    case TE_LARGEFUNNEL: return "pss";
    case TE_PROJECTILE: return "ppsbb";
    case TE_PARTICLEBURST: return "psbt";
    case TE_FIREFIELD: return "pssbbt";
    case TE_MULTIGUNSHOT: return "ppccbb";
    case TE_USERTRACER: return "pptbt";
    default: return 0;
    }
}

// An effect's points, and its other fields in their order, each in its true unit.
struct Effect {
    int kind;
    float points[3][3], numbers[12];

    // Returns whether the packet held a whole one.
    bool read(Reader &in) {
        memset(this, 0, sizeof *this);
        kind = in.u8();
        const char *fields = fields_of(kind);
        int point = 0;
        float *number = numbers;
        for (const char *field = fields; field && *field; field++) {
            if (*field == 'p')
                in.point(points[point++]);
            else
                *number++ = scalar(*field, in);
        }
        return fields && !in.is_cut_short;
    }

    int whole(int index) const { return (int)numbers[index]; }

    static float scalar(char field, Reader &in) {
        switch (field) {
        case 'c': return in.coordinate();
        case 'a': return (float)(signed char)in.u8() * 360.0f / 256.0f;
        case 's': return (float)in.i16();
        case 'S': return (float)in.i16() / 10.0f;
        case 'o': return in.has_more() ? (float)in.i16() : 0.0f;
        case 't': return (float)in.u8() / 10.0f;
        case 'h': return (float)in.u8() / 100.0f;
        case 'x': return (float)in.u8() * 10.0f;
        case 'f': return (float)in.u8() / 255.0f;
        default: return (float)in.u8();
        }
    }
};

}  // namespace farlands

#endif
