#include "engine.h"

enginefuncs_t g_engfuncs;

extern "C" {
void GiveFnptrsToDll(enginefuncs_t *given, globalvars_t *globals)
{
	g_engfuncs = *given;
	(void)globals;
}
}

struct Rules { void PlayerPreThink(int, int) {} void ServerDeactivate(int); };
void Rules::ServerDeactivate(int) {}

void ServerDeactivate(void);

void ServerActivate(edict_t *, int, int)
{
	g_engfuncs.pfnRegUserMsg("Damage", 12);
}

void ServerDeactivate(void) {}
void ClientPutInServer(edict_t *player) { (void)player; }
void PlayerPreThink(edict_t *who) {
	(void)who;
}
