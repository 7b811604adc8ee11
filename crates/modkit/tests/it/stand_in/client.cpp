#include "engine.h"

cl_enginefunc_t gEngfuncs;

void HUD_Init()
{
}

float READ_COORD(void)
{
	return (float)READ_SHORT() * 0.125f;
}
