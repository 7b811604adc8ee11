// Bodies, sketches and text.

struct Corner {
    @location(0) point: vec3f,
    @location(1) normal: vec4f,
    // Alpha: gloss up to a half, and above that a light of its own.
    @location(2) colour: vec4f,
}

struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec4f,
    @location(3) sunlight: vec3f,
    @location(4) skylight: vec3f,
    @location(5) added: vec3f,
    @location(6) kept: vec3f,
}

@vertex
fn model_vertex(corner: Corner, @builtin(instance_index) object: u32) -> Skin {
    let to_eye = objects[object].to_eye;
    var out: Skin;
    out.point = vec4f(corner.point, 1.0) * to_eye;
    out.clip = project(out.point);
    out.normal = vec4f(corner.normal.xyz, 0.0) * to_eye;
    // The normal's w says how much of the body's own paint a part takes.
    let paint = mix(vec3f(1.0), objects[object].tint.rgb, corner.normal.w);
    out.colour = vec4f(pow(corner.colour.rgb * paint, vec3f(2.2)), corner.colour.a);
    let air = view.airs[0];
    out.sunlight = vec3f(0.5);
    out.skylight = vec3f(0.4);
    if air.centre.w > 0.0 {
        out.sunlight = sunlight_at(air, away_from(air, out.point));
        out.skylight = skylight_at(air, away_from(air, out.point)) + 0.03;
    }
    let haze = veil(air, normalize(out.point), length(out.point), HAZE);
    out.added = haze.added;
    out.kept = haze.kept;
    return out;
}

@fragment
fn model(in: Skin) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let mirrored = reflect(normalize(in.point), normal);
    let direct = in.sunlight * 1.9 * lit_part(in.point, normal) * max(dot(normal, view.sun.xyz), 0.0);
    let skywards = dot(normal, view.up.xyz);
    let bounce = in.sunlight * 0.07 * (1.0 - skywards) * max(dot(view.up.xyz, view.sun.xyz), 0.0);
    let gloss = min(in.colour.a * 2.0, 1.0);
    let shine = direct * pow(max(dot(mirrored, view.sun.xyz), 0.0), 48.0) * 0.5 + in.skylight * 0.22 * smoothstep(-0.1, 0.4, dot(mirrored, view.up.xyz));
    let lit = in.colour.rgb * (direct + in.skylight * (0.7 + 0.3 * skywards) + bounce) + shine * gloss;
    let colour = mix(lit, in.colour.rgb * 2.5, step(0.75, in.colour.a));
    return vec4f(murky(encode(colour * in.kept + in.added), length(in.point)), 1.0);
}

struct Flat {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) colour: vec4f,
}

@vertex
fn sketch_vertex(@location(0) point: vec3f, @builtin(instance_index) object: u32) -> Flat {
    // Drawn nearer along the same ray, it wins against what it lies on.
    let near = (vec4f(point, 1.0) * objects[object].to_eye) * objects[object].extra.x;
    return Flat(project(near), objects[object].tint);
}

@fragment
fn sketch(in: Flat) -> @location(0) vec4f {
    return vec4f(in.colour.rgb * in.colour.a, in.colour.a);
}

@group(1) @binding(0) var panel: texture_2d<f32>;

struct Panel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// The tint is its left, top, width and height in clip space.
@vertex
fn panel_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) object: u32) -> Panel {
    let uv = vec2f(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u));
    let place = objects[object].tint;
    return Panel(vec4f(place.xy + uv * place.zw, 0.0, 1.0), uv);
}

@fragment
fn text(in: Panel) -> @location(0) vec4f {
    return textureSampleLevel(panel, clamped, in.uv, 0.0);
}
