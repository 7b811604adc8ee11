// An engine that is both ends of a game. It does what each line of its input says, and prints the calls
// that reach it.
#include <deque>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "engine.h"
#include "event_api.h"
#include "r_efx.h"

extern "C" void GiveFnptrsToDll(enginefuncs_t *, globalvars_t *);
void ServerActivate(edict_t *, int, int), ServerDeactivate(), ClientPutInServer(edict_t *), PlayerPreThink(edict_t *), HUD_Init();
float READ_COORD();

using std::string;

static globalvars_t globals = {0, 1, 64};
static edict_t edicts[64];
static std::deque<string> strings = {""};
static std::vector<string> messages;
static int (*receive)(const char *, int, void *);
static dlight_t light;
static bool has_light;

static struct {
    int destination, type;
    edict_t *player;
    string bytes, calls;
    std::vector<size_t> coordinates;
    size_t at;
} message;

static string shown(float value) {
    std::ostringstream text;
    text << std::setprecision(value * value > 1e6f ? 10 : 4) << value;
    return text.str();
}
static string shown(int value) { return std::to_string(value); }
static string shown(const float *p) { return p ? "(" + shown(p[0]) + " " + shown(p[1]) + " " + shown(p[2]) + ")" : "-"; }
static string shown(const char *text) { return text; }
static string shown(const int *first) { return shown(*first); }
static string shown(const edict_t *entity) { return entity ? "#" + shown(int(entity - edicts)) : "-"; }
static string shown(const void *given) { return given ? "*" : "-"; }

template <typename... Arguments> static string call(const char *name, Arguments... arguments) {
    return (string(name) + ... + (" " + shown(arguments)));
}
#define LOG(name) [](auto... arguments) { std::cout << call(name, arguments...) << "\n"; }

static void put(const string &call, int value, int size) {
    message.calls += " " + call;
    for (int i = 0; i < size; i++)
        message.bytes += char(unsigned(value) >> 8 * i);
}

int READ_SHORT() {
    return short((message.bytes[message.at] & 255) | (message.bytes[message.at + 1] & 255) << 8);
}

static void deliver() {
    const string name = message.type >= 64 ? messages.at(message.type - 64) : "";
    if (name != "Farlands") {
        std::cout << "engine " << message.type << message.calls << "\n";
    } else if (message.bytes.size() > 192) {
        std::cout << "too long\n";
    } else {
        std::cout << call("to", message.destination, message.player) << "\n";
        std::vector<char> exact(message.bytes.begin(), message.bytes.end());
        receive("Farlands", int(exact.size()), exact.data());
    }
    if (name != "Damage")
        return;
    std::cout << "read";
    for (const size_t at : message.coordinates)
        message.at = at, std::cout << " " << shown(READ_COORD());
    std::cout << "\n";
}

static unsigned char *load_file(char *path, int *size) {
    static const string names[] = {"sound/hum.wav", "sound/bang.wav", "sound/sentences.txt"};
    static string files[] = {
        string("RIFF....WAVEdata\3\0\0\0abc_cue \0\0\0\0", 32),
        string("RIFF....WAVEdata\10\0\0\0cue ....", 28),
        "// speech\r\nHELLO0 one/two\r\n\r\n  HELLO1 three\r\n",
    };
    for (int i = 0; i < 3; i++)
        if (names[i] == path)
            return *size = int(files[i].size()), (unsigned char *)files[i].data();
    return nullptr;
}

static void start_server() {
    enginefuncs_t own;
    own.pfnMessageBegin = [](int to, int type, const float *at, edict_t *player) {
        message = {to, type, player, "", " " + call("to", to, at, player), {}, 0};
    };
    own.pfnMessageEnd = deliver;
    own.pfnWriteByte = [](int value) { put("b" + shown(value), value, 1); };
    own.pfnWriteChar = [](int value) { put("k" + shown(value), value, 1); };
    own.pfnWriteShort = [](int value) { put("s" + shown(value), value, 2); };
    own.pfnWriteEntity = [](int value) { put("e" + shown(value), value, 2); };
    own.pfnWriteLong = [](int value) { put("l" + shown(value), value, 4); };
    own.pfnWriteAngle = [](float value) { put("a" + shown(value), 0, 1); };
    own.pfnWriteString = [](const char *text) { put(string("t") + text, 0, 1); };
    own.pfnWriteCoord = [](float value) {
        message.coordinates.push_back(message.bytes.size());
        put("c" + shown(value), int(value * 8), 2);
    };
    own.pfnEmitSound = LOG("engine sound");
    own.pfnEmitAmbientSound = LOG("engine ambient");
    own.pfnStaticDecal = LOG("engine decal");
    own.pfnParticleEffect = LOG("engine particles");
    own.pfnRegUserMsg = [](const char *name, int) { return messages.push_back(name), 63 + int(messages.size()); };
    own.pfnIndexOfEdict = [](const edict_t *entity) { return int(entity - edicts); };
    own.pfnPEntityOfEntIndex = [](int index) { return edicts + index; };
    own.pfnCreateNamedEntity = [](int) {
        static int next = 32;
        return edicts + next++;
    };
    own.pfnAllocString = [](const char *text) { return strings.push_back(text), int(strings.size()) - 1; };
    own.pfnSzFromIndex = [](int index) { return strings.at(index).c_str(); };
    own.pfnLoadFileForMe = load_file;
    own.pfnFreeFile = [](void *) {};
    GiveFnptrsToDll(&own, &globals);
}

static void start_client() {
    static efx_api_s efx;
    static event_api_s events = {LOG("play"), LOG("stop")};
    static TEMPENTITY puff;
    static model_s sprite;
#define LOGGED(name, parameters) efx.name = LOG(#name);
    PLAIN_EFFECTS(LOGGED)
    efx.R_DefaultSprite = [](auto... all) { return std::cout << call("R_DefaultSprite", all...) << "\n", &puff; };
    efx.Draw_DecalIndex = [](int number) { return 1000 + number; };
    efx.Draw_DecalIndexFromName = [](char *) { return 77; };
    efx.CL_AllocDlight = [](int key) { return std::cout << call("dlight", key) << "\n", has_light = true, &light; };
    efx.CL_AllocElight = [](int key) { return std::cout << call("elight", key) << "\n", has_light = true, &light; };
    gEngfuncs = {
        &efx,
        &events,
        [](char *, int (*handler)(const char *, int, void *)) { return receive = handler, 1; },
        [](int, int most) { return most; },
        [](const char *) { return 1; },
        [](int) -> const model_s * { return &sprite; },
        [] { return 10.0f; },
    };
    HUD_Init();
}

// Each field is a letter for its form, and its value.
static void write_message(std::istream &in) {
    int destination, type;
    in >> destination >> type;
    const float origin[3] = {1, 2, 3};
    g_engfuncs.pfnMessageBegin(destination, type, destination == MSG_PVS ? origin : nullptr, destination == MSG_ONE ? edicts + 1 : nullptr);
    for (string word; in >> word;) {
        const float value = float(atof(word.c_str() + 1));
        switch (word[0]) {
        case 'b': g_engfuncs.pfnWriteByte(int(value)); break;
        case 'k': g_engfuncs.pfnWriteChar(int(value)); break;
        case 's': g_engfuncs.pfnWriteShort(int(value)); break;
        case 'e': g_engfuncs.pfnWriteEntity(int(value)); break;
        case 'l': g_engfuncs.pfnWriteLong(int(value)); break;
        case 'a': g_engfuncs.pfnWriteAngle(value); break;
        case 'c': g_engfuncs.pfnWriteCoord(value); break;
        case 't': g_engfuncs.pfnWriteString(word.c_str() + 1); break;
        }
    }
    g_engfuncs.pfnMessageEnd();
}

static void obey(std::istream &in) {
    string verb, sample;
    int entity = 0, a = 0, b = 0, c = 0;
    float at[3] = {}, other[3] = {}, volume = 0, attenuation = 0;
    in >> verb;
    if (verb == "message") {
        write_message(in);
    } else if (verb == "packet") {
        std::vector<char> bytes;
        while (in >> a)
            bytes.push_back(char(a));
        receive("Farlands", int(bytes.size()), bytes.data());
    } else if (verb == "ambient" && in >> entity >> at[0] >> at[1] >> at[2] >> sample >> volume >> attenuation >> a >> b) {
        g_engfuncs.pfnEmitAmbientSound(edicts + entity, at, sample.c_str(), volume, attenuation, a, b);
    } else if (verb == "sound" && in >> entity >> at[0] >> c >> sample >> volume >> attenuation >> a >> b) {
        edicts[entity].v.origin[0] = at[0], edicts[entity].v.maxs[2] = 72;
        g_engfuncs.pfnEmitSound(edicts + entity, c, sample.c_str(), volume, attenuation, a, b);
    } else if (verb == "decal" && in >> at[0] >> at[1] >> at[2] >> a >> entity >> b) {
        g_engfuncs.pfnStaticDecal(at, a, entity, b);
    } else if (verb == "particles" && in >> at[0] >> other[2] >> a >> b) {
        g_engfuncs.pfnParticleEffect(at, other, float(a), float(b));
    } else if (verb == "model" && in >> entity) {
        in >> edicts[entity].v.modelindex;
    } else if (verb == "join" && in >> entity) {
        ClientPutInServer(edicts + entity);
    } else if (verb == "think" && in >> entity) {
        globals.time += 0.125f;
        PlayerPreThink(edicts + entity);
    } else if (verb == "start") {
        ServerActivate(edicts, 0, 0);
    } else if (verb == "end") {
        ServerDeactivate();
    } else {
        exit(2);
    }
}

int main() {
    start_server();
    start_client();
    for (string line; getline(std::cin, line); std::cout << "--\n") {
        std::istringstream in(line);
        obey(in);
        if (has_light)
            std::cout << call("light", light.origin, light.radius, light.color.r, light.color.g, light.color.b, light.die, light.decay) << "\n";
        has_light = false;
    }
}
