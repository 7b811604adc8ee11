// As much of an engine's interface as the relay uses.
#pragma once

// Windows defines these.
#define far
#define near
#define small char

enum {
    TE_BEAMPOINTS, TE_BEAMENTPOINT, TE_GUNSHOT, TE_EXPLOSION, TE_TAREXPLOSION, TE_SMOKE, TE_TRACER, TE_LIGHTNING,
    TE_BEAMENTS, TE_SPARKS, TE_LAVASPLASH, TE_TELEPORT, TE_EXPLOSION2, TE_BSPDECAL, TE_IMPLOSION, TE_SPRITETRAIL,
    TE_BEAM, TE_SPRITE, TE_BEAMSPRITE, TE_BEAMTORUS, TE_BEAMDISK, TE_BEAMCYLINDER, TE_BEAMFOLLOW, TE_GLOWSPRITE,
    TE_BEAMRING, TE_STREAK_SPLASH, TE_BEAMHOSE, TE_DLIGHT, TE_ELIGHT, TE_TEXTMESSAGE, TE_LINE, TE_BOX,
    TE_KILLBEAM = 99, TE_LARGEFUNNEL, TE_BLOODSTREAM, TE_SHOWLINE, TE_BLOOD, TE_DECAL, TE_FIZZ, TE_MODEL,
    TE_EXPLODEMODEL, TE_BREAKMODEL, TE_GUNSHOTDECAL, TE_SPRITE_SPRAY, TE_ARMOR_RICOCHET, TE_PLAYERDECAL, TE_BUBBLES,
    TE_BUBBLETRAIL, TE_BLOODSPRITE, TE_WORLDDECAL, TE_WORLDDECALHIGH, TE_DECALHIGH, TE_PROJECTILE, TE_SPRAY,
    TE_PLAYERSPRITES, TE_PARTICLEBURST, TE_FIREFIELD, TE_PLAYERATTACHMENT, TE_KILLPLAYERATTACHMENTS,
    TE_MULTIGUNSHOT, TE_USERTRACER
};
enum { MSG_BROADCAST, MSG_ONE, MSG_ALL, MSG_INIT, MSG_PVS, MSG_PAS };
enum { CHAN_AUTO, CHAN_STREAM = 5, CHAN_STATIC, PITCH_NORM = 100 };
enum { kRenderFxNone, kRenderGlow = 3, kRenderTransAdd = 5, kRenderFxNoDissipation = 14 };

struct edict_t {
    bool free;
    struct {
        float origin[3], mins[3], maxs[3];
        int modelindex, netname, message;
    } v;
};

struct globalvars_t {
    float time;
    int maxClients, maxEntities;
};

struct enginefuncs_t {
    void (*pfnMessageBegin)(int, int, const float *, edict_t *);
    void (*pfnMessageEnd)();
    void (*pfnWriteByte)(int), (*pfnWriteChar)(int), (*pfnWriteShort)(int), (*pfnWriteLong)(int), (*pfnWriteEntity)(int);
    void (*pfnWriteAngle)(float), (*pfnWriteCoord)(float), (*pfnWriteString)(const char *);
    void (*pfnEmitSound)(edict_t *, int, const char *, float, float, int, int);
    void (*pfnEmitAmbientSound)(edict_t *, float *, const char *, float, float, int, int);
    void (*pfnStaticDecal)(const float *, int, int, int);
    void (*pfnParticleEffect)(const float *, const float *, float, float);
    int (*pfnRegUserMsg)(const char *, int);
    int (*pfnIndexOfEdict)(const edict_t *);
    edict_t *(*pfnPEntityOfEntIndex)(int), *(*pfnCreateNamedEntity)(int);
    int (*pfnAllocString)(const char *);
    const char *(*pfnSzFromIndex)(int);
    unsigned char *(*pfnLoadFileForMe)(char *, int *);
    void (*pfnFreeFile)(void *);
};

struct cl_enginefunc_t {
    struct efx_api_s *pEfxAPI;
    struct event_api_s *pEventAPI;
    int (*pfnHookUserMsg)(char *, int (*)(const char *, int, void *));
    int (*pfnRandomLong)(int, int), (*pfnSPR_Load)(const char *);
    const struct model_s *(*GetSpritePointer)(int);
    float (*GetClientTime)();
};

extern enginefuncs_t g_engfuncs;
extern cl_enginefunc_t gEngfuncs;
int READ_SHORT();
