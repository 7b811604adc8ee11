// What lies behind everything: stars, the sun's glare, and air.

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
}

@vertex
fn space_vertex(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4f(corner, view.misc.y, 1.0), vec3f(1.0, -corner.x / view.lens.x, corner.y / view.lens.y));
}

fn scramble(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = (bits ^ (bits.yzx >> vec3u(15u)) ^ (bits.zxy << vec3u(7u))) * 0x2c1b3c6du;
    bits = (bits ^ (bits.yzx >> vec3u(13u))) * 0x297a2d39u;
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// At most one star in each cell of a lattice that the unit sphere passes through.
fn stars(way: vec3f) -> vec3f {
    const CELLS = 46.0;
    let cell = floor(way * CELLS);
    let chance = scramble(vec3i(cell));
    let star = normalize(cell + 0.25 + 0.5 * chance);
    let luck = scramble(vec3i(cell) + 99);
    let pixels = length(way - star) / view.misc.x;
    let band = exp(-12.0 * pow(abs(dot(way, vec3f(0.36, 0.48, 0.8))), 2.0));
    let brightness = pow(luck.x, 60.0 - 40.0 * band) * 0.7;
    let dust = textureSampleLevel(noise, repeating, way.xy * 0.6 + way.z * 0.37, 0.0).a;
    return mix(vec3f(1.0, 0.78, 0.6), vec3f(0.7, 0.82, 1.0), luck.y) * brightness * exp(-pixels * pixels * 2.2) + vec3f(0.006, 0.006, 0.01) * band * dust * dust;
}

@fragment
fn space(in: Backdrop) -> @location(0) vec4f {
    let way = normalize(in.way);
    let rim = max(view.sun.w, view.misc.x);
    let apart = length(way - view.sun.xyz) / rim;
    var light = vec3f(1.0, 0.86, 0.64) * (smoothstep(1.1, 0.9, apart) * 12.0 + 1.2 / (1.0 + apart * apart));
    var glow = 0.0;
    for (var index = 2; index >= 0; index--) {
        let air = veil(view.airs[index], way, 1e30, 1.0);
        light = light * air.kept + air.added;
        glow += air.added.b + air.added.r;
    }
    // Beside a bright sky, the eye sees no stars.
    light += stars(vec4f(way, 0.0) * view.to_space) * smoothstep(0.12, 0.0, glow);
    // Dither, against bands in so smooth a ramp.
    let grain = (scramble(vec3i(vec2i(in.clip.xy), 0)).x - 0.5) / 255.0;
    return vec4f(murky(encode(light) + grain, 1e6), 1.0);
}
