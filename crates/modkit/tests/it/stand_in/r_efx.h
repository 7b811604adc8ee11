// The client's calls that make effects.
#pragma once

struct model_s { int unused; };
struct TEMPENTITY { int unused; };
struct dlight_t {
    float origin[3], radius, die, decay;
    struct { unsigned char r, g, b; } color;
};
enum { FTENT_FADEOUT = 0x80, FTENT_SPRANIMATE = 0x100 };

// Those whose result the relay does not use.
#define PLAIN_EFFECTS(CALL) \
    CALL(R_BeamPoints, (float *, float *, int, float, float, float, float, float, int, float, float, float, float)) \
    CALL(R_BeamEntPoint, (int, float *, int, float, float, float, float, float, int, float, float, float, float)) \
    CALL(R_BeamCirclePoints, (int, float *, float *, int, float, float, float, float, float, int, float, float, float, float)) \
    CALL(R_BeamLightning, (float *, float *, int, float, float, float, float, float)) \
    CALL(R_TempSprite, (float *, float *, float, int, int, int, float, float, int)) \
    CALL(R_DecalShoot, (int, int, int, float *, int)) \
    CALL(R_BulletImpactParticles, (float *)) \
    CALL(R_RicochetSound, (float *)) \
    CALL(R_Explosion, (float *, int, float, float, int)) \
    CALL(R_BlobExplosion, (float *)) \
    CALL(R_ParticleExplosion2, (float *, int, int)) \
    CALL(R_RicochetSprite, (float *, model_s *, float, float)) \
    CALL(R_Sprite_Smoke, (TEMPENTITY *, float)) \
    CALL(R_Sprite_Trail, (int, float *, float *, int, int, float, float, float, int, float)) \
    CALL(R_Spray, (float *, float *, int, int, int, int, int)) \
    CALL(R_Sprite_Spray, (float *, float *, int, int, int, int)) \
    CALL(R_BloodSprite, (float *, int, int, int, float)) \
    CALL(R_TempModel, (float *, float *, float *, float, int, int)) \
    CALL(R_TempSphereModel, (float *, float, float, int, int)) \
    CALL(R_BreakModel, (float *, float *, float *, float, float, int, int, char)) \
    CALL(R_Bubbles, (float *, float *, float, int, int, float)) \
    CALL(R_BubbleTrail, (float *, float *, float, int, int, float)) \
    CALL(R_LargeFunnel, (float *, int)) \
    CALL(R_FunnelSprite, (float *, int, int)) \
    CALL(R_Projectile, (float *, float *, int, int, int, void *)) \
    CALL(R_FireField, (float *, int, int, int, int, float)) \
    CALL(R_MultiGunshot, (float *, float *, float *, int, int, int *)) \
    CALL(R_RunParticleEffect, (float *, float *, int, int)) \
    CALL(R_SparkShower, (float *)) \
    CALL(R_LavaSplash, (float *)) \
    CALL(R_TeleportSplash, (float *)) \
    CALL(R_TracerEffect, (float *, float *)) \
    CALL(R_ShowLine, (float *, float *)) \
    CALL(R_ParticleLine, (float *, float *, unsigned char, unsigned char, unsigned char, float)) \
    CALL(R_ParticleBox, (float *, float *, unsigned char, unsigned char, unsigned char, float)) \
    CALL(R_Blood, (float *, float *, int, int)) \
    CALL(R_BloodStream, (float *, float *, int, int)) \
    CALL(R_Implosion, (float *, float, int, float)) \
    CALL(R_StreakSplash, (float *, float *, int, int, float, int, int)) \
    CALL(R_ParticleBurst, (float *, int, int, float)) \
    CALL(R_UserTracerParticle, (float *, float *, float, int, float, unsigned char, void *)) \

struct efx_api_s {
#define MEMBER(name, parameters) void (*name) parameters;
    PLAIN_EFFECTS(MEMBER)
    TEMPENTITY *(*R_DefaultSprite)(float *, int, float);
    int (*Draw_DecalIndex)(int);
    int (*Draw_DecalIndexFromName)(char *);
    dlight_t *(*CL_AllocDlight)(int);
    dlight_t *(*CL_AllocElight)(int);
};
