// The client's end of the relay: makes each effect and sound where it happened.
#ifndef FARLANDS_RELAY_CLIENT_H
#define FARLANDS_RELAY_CLIENT_H

#include "relay_effects.h"

#include "r_efx.h"
#include "event_api.h"

namespace farlands FARLANDS_HIDDEN {

inline cl_enginefunc_t *&client() {
    static cl_enginefunc_t *own;
    return own;
}

// Returns whether it is one.
inline bool make_beam(Effect &e) {
    efx_api_s &efx = *client()->pEfxAPI;
    float *from = e.points[0], *to = e.points[1], still[3] = {0.0f, 0.0f, 0.0f};
    // From the model on, the three long kinds have the same fields.
    const float *n = e.numbers + (e.kind == TE_BEAMENTPOINT);
    const int model = (int)n[0], frame = (int)n[1];
    const float rate = n[2], life = n[3], width = n[4], noise = n[5], bright = n[9], speed = n[10];
    switch (e.kind) {
    case TE_BEAMPOINTS:
        efx.R_BeamPoints(from, to, model, life, width, noise, bright, speed, frame, rate, n[6], n[7], n[8]);
        return true;
    case TE_BEAMENTPOINT:
        efx.R_BeamEntPoint(e.whole(0), from, model, life, width, noise, bright, speed, frame, rate, n[6], n[7], n[8]);
        return true;
    case TE_BEAMTORUS: case TE_BEAMDISK: case TE_BEAMCYLINDER:
        efx.R_BeamCirclePoints(e.kind, from, to, model, life, width, noise, bright, speed, frame, rate, n[6], n[7], n[8]);
        return true;
    case TE_LIGHTNING:
        efx.R_BeamLightning(from, to, e.whole(3), n[0], n[1], n[2], 0.6f, 3.5f);
        return true;
    case TE_BEAMSPRITE:
        efx.R_BeamPoints(from, to, model, 0.01f, 0.4f, 0.0f, 0.6f, 5.0f, 0, 0.0f, 1.0f, 0.0f, 0.0f);
        efx.R_TempSprite(to, still, 0.1f, e.whole(1), kRenderTransAdd, kRenderFxNone, 0.35f, 0.01f, 0);
        return true;
    default:
        return false;
    }
}

inline void shoot_decal(float *at, int decal, int entity, int model, int flags) {
    efx_api_s &efx = *client()->pEfxAPI;
    efx.R_DecalShoot(efx.Draw_DecalIndex(decal), entity, model, at, flags);
}

inline bool make_decal(Effect &e) {
    efx_api_s &efx = *client()->pEfxAPI;
    enum { kPermanent = 1 };
    float *at = e.points[0];
    char logo[] = "{lambda06";
    switch (e.kind) {
    case TE_DECAL: case TE_WORLDDECAL: shoot_decal(at, e.whole(0), e.whole(1), 0, 0); return true;
    case TE_DECALHIGH: case TE_WORLDDECALHIGH: shoot_decal(at, 256 + e.whole(0), e.whole(1), 0, 0); return true;
    case TE_BSPDECAL: shoot_decal(at, e.whole(0), e.whole(1), e.whole(2), kPermanent); return true;
    // Only the engine can reach a player's own logo, so this is the game's for one who has none.
    case TE_PLAYERDECAL: shoot_decal(at, efx.Draw_DecalIndexFromName(logo), e.whole(1), 0, 0); return true;
    case TE_GUNSHOTDECAL:
        shoot_decal(at, e.whole(1), e.whole(0), 0, 0);
        efx.R_BulletImpactParticles(at);
        if (client()->pfnRandomLong(0, 1))
            efx.R_RicochetSound(at);
        return true;
    default:
        return false;
    }
}

// The numbers are radius, red, green, blue, life and decay.
inline void fill_light(dlight_t *light, const float *at, const float *numbers) {
    if (!light)
        return;
    for (int axis = 0; axis < 3; axis++)
        light->origin[axis] = at[axis];
    light->radius = numbers[0];
    light->color.r = (unsigned char)numbers[1];
    light->color.g = (unsigned char)numbers[2];
    light->color.b = (unsigned char)numbers[3];
    light->die = client()->GetClientTime() + numbers[4];
    light->decay = numbers[5];
}

inline void play_blast(float *at) {
    client()->pEventAPI->EV_PlaySound(-1, at, CHAN_AUTO, "weapons/explode3.wav", 1.0f, 1.0f, 0, PITCH_NORM);
}

inline bool make_flash(Effect &e) {
    efx_api_s &efx = *client()->pEfxAPI;
    const float blast[6] = {350.0f, 0.0f, 0.0f, 0.0f, 0.5f, 300.0f};
    float *at = e.points[0], *n = e.numbers;
    switch (e.kind) {
    case TE_EXPLOSION: efx.R_Explosion(at, e.whole(0), n[1], n[2], e.whole(3)); return true;
    case TE_TAREXPLOSION: efx.R_BlobExplosion(at); play_blast(at); return true;
    case TE_EXPLOSION2:
        efx.R_ParticleExplosion2(at, e.whole(0), e.whole(1));
        fill_light(efx.CL_AllocDlight(0), at, blast);
        play_blast(at);
        return true;
    case TE_DLIGHT: fill_light(efx.CL_AllocDlight(0), at, n); return true;
    case TE_ELIGHT:
        // Its decay is given for its whole life.
        n[6] /= n[5] > 0.0f ? n[5] : 1.0f;
        fill_light(efx.CL_AllocElight(e.whole(0)), at, n + 1);
        return true;
    default:
        return false;
    }
}

inline void make_ricochet(float *at, float scale) {
    efx_api_s &efx = *client()->pEfxAPI;
    const model_s *sprite = client()->GetSpritePointer(client()->pfnSPR_Load("sprites/richo1.spr"));
    if (sprite)
        efx.R_RicochetSprite(at, const_cast<model_s *>(sprite), 0.1f, scale);
    efx.R_RicochetSound(at);
}

// Those that show a sprite or a model.
inline bool make_shape(Effect &e) {
    efx_api_s &efx = *client()->pEfxAPI;
    float *at = e.points[0], *other = e.points[1], *spare = e.points[2], *n = e.numbers;
    const int model = e.whole(0);
    switch (e.kind) {
    case TE_SMOKE:
        if (TEMPENTITY *puff = efx.R_DefaultSprite(at, model, n[2]))
            efx.R_Sprite_Smoke(puff, n[1]);
        break;
    case TE_ARMOR_RICOCHET: make_ricochet(at, n[0]); break;
    case TE_SPRITE: efx.R_TempSprite(at, spare, n[1], model, kRenderTransAdd, kRenderFxNone, n[2], 0.0f, FTENT_SPRANIMATE); break;
    case TE_GLOWSPRITE: efx.R_TempSprite(at, spare, n[2], model, kRenderGlow, kRenderFxNoDissipation, n[3], n[1], FTENT_FADEOUT); break;
    case TE_SPRITETRAIL: efx.R_Sprite_Trail(e.kind, at, other, model, e.whole(1), n[2], n[3] > 0.0f ? n[3] : 1.0f, n[5], 255, n[4]); break;
    case TE_SPRAY: efx.R_Spray(at, other, model, e.whole(1), e.whole(2), e.whole(3), e.whole(4)); break;
    case TE_SPRITE_SPRAY: efx.R_Sprite_Spray(at, other, model, e.whole(1), 2 * e.whole(2), e.whole(3)); break;
    case TE_BLOODSPRITE: efx.R_BloodSprite(at, e.whole(2), model, e.whole(1), n[3]); break;
    case TE_MODEL:
        spare[1] = n[0];
        efx.R_TempModel(at, other, spare, n[3], e.whole(1), e.whole(2));
        break;
    case TE_EXPLODEMODEL: efx.R_TempSphereModel(at, n[0], n[3], e.whole(2), e.whole(1)); break;
    case TE_BREAKMODEL: efx.R_BreakModel(at, other, spare, n[0], n[3], e.whole(2), e.whole(1), (char)e.whole(4)); break;
    case TE_BUBBLES: efx.R_Bubbles(at, other, n[0], e.whole(1), e.whole(2), n[3]); break;
    case TE_BUBBLETRAIL: efx.R_BubbleTrail(at, other, n[0], e.whole(1), e.whole(2), n[3]); break;
    case TE_LARGEFUNNEL:
        efx.R_LargeFunnel(at, e.whole(1));
        efx.R_FunnelSprite(at, model, e.whole(1));
        break;
    case TE_PROJECTILE: efx.R_Projectile(at, other, model, e.whole(1), e.whole(2), 0); break;
    case TE_FIREFIELD: efx.R_FireField(at, e.whole(0), e.whole(1), e.whole(2), e.whole(3), n[4]); break;
    default: return false;
    }
    return true;
}

inline void make_gunshots(Effect &e) {
    float direction[3], noise[3] = {e.numbers[0] / 100.0f, e.numbers[1] / 100.0f, 0.0f};
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = e.points[1][axis] / 10.0f;
    int decal = e.whole(3);
    client()->pEfxAPI->R_MultiGunshot(e.points[0], direction, noise, e.whole(2), 1, &decal);
}

inline void make_particles(Effect &e) {
    efx_api_s &efx = *client()->pEfxAPI;
    float *at = e.points[0], *other = e.points[1], *n = e.numbers;
    const unsigned char r = (unsigned char)e.whole(1), g = (unsigned char)e.whole(2), b = (unsigned char)e.whole(3);
    switch (e.kind) {
    case TE_GUNSHOT:
        efx.R_RunParticleEffect(at, other, 0, 20);
        efx.R_RicochetSound(at);
        break;
    case TE_SPARKS: efx.R_SparkShower(at); break;
    case TE_LAVASPLASH: efx.R_LavaSplash(at); break;
    case TE_TELEPORT: efx.R_TeleportSplash(at); break;
    case TE_TRACER: efx.R_TracerEffect(at, other); break;
    case TE_SHOWLINE: efx.R_ShowLine(at, other); break;
    case TE_LINE: efx.R_ParticleLine(at, other, r, g, b, n[0]); break;
    case TE_BOX: efx.R_ParticleBox(at, other, r, g, b, n[0]); break;
    case TE_BLOOD: efx.R_Blood(at, other, e.whole(0), e.whole(1)); break;
    case TE_BLOODSTREAM: efx.R_BloodStream(at, other, e.whole(0), e.whole(1)); break;
    case TE_IMPLOSION: efx.R_Implosion(at, n[0], e.whole(1), n[2]); break;
    case TE_STREAK_SPLASH: efx.R_StreakSplash(at, other, e.whole(0), e.whole(1), n[2], -e.whole(3), e.whole(3)); break;
    case TE_PARTICLEBURST: efx.R_ParticleBurst(at, e.whole(0), e.whole(1), n[2]); break;
    case TE_USERTRACER: efx.R_UserTracerParticle(at, other, n[0], e.whole(1), n[2], 0, 0); break;
    case TE_MULTIGUNSHOT: make_gunshots(e); break;
    }
}

inline void receive_effect(Reader &in) {
    Effect effect;
    if (effect.read(in) && !make_beam(effect) && !make_decal(effect) && !make_flash(effect) && !make_shape(effect))
        make_particles(effect);
}

inline void receive_sound(Reader &in) {
    float at[3];
    in.point(at);
    const int entity = in.i16(), channel = in.u8(), flags = in.u8(), pitch = in.u8();
    const float volume = (float)in.u8() / 255.0f, attenuation = (float)in.u8() / 64.0f;
    char sample[kMostBody] = "";
    for (int i = 0; i < kMostBody - 1 && in.has_more(); i++)
        sample[i] = (char)in.u8();
    if (!sample[0])
        return;
    if (flags & (kStop | kRestart))
        client()->pEventAPI->EV_StopSound(entity, channel, sample);
    if (!(flags & kStop))
        client()->pEventAPI->EV_PlaySound(entity, at, channel, sample, volume, attenuation, flags & ~kRestart, pitch);
}

inline void receive_particles(Reader &in) {
    float at[3], direction[3];
    in.point(at);
    for (int axis = 0; axis < 3; axis++)
        direction[axis] = (float)(signed char)in.u8() / 16.0f;
    const int colour = in.u8(), count = in.u8();
    // The engine takes the greatest count for an explosion's.
    if (!in.is_cut_short)
        client()->pEfxAPI->R_RunParticleEffect(at, direction, colour, count == 255 ? 1024 : count);
}

inline void receive_positions(Reader &in) {
    Positions &own = positions();
    if (in.kind == kPositions)
        own.count = own.next = 0;
    while (in.has_more() && own.count < Positions::kMost)
        own.values[own.count++] = in.coordinate();
}

inline int receive(const char *, int size, void *bytes) {
    Reader in(bytes, size);
    switch (in.kind) {
    case kEffect: receive_effect(in); break;
    case kSound: receive_sound(in); break;
    case kParticles: receive_particles(in); break;
    case kPositions: case kMorePositions: receive_positions(in); break;
    }
    return 1;
}

// For HUD_Init.
inline void hook_client(cl_enginefunc_t *engine) {
    client() = engine;
    engine->pfnHookUserMsg(const_cast<char *>(message_name()), receive);
}

}  // namespace farlands

#endif
