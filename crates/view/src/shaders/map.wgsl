// Brushes. Like the game, this multiplies colours as they are stored, with no gamma.

@group(1) @binding(0) var lightmap: texture_2d<f32>;
// For each texture, the layer of its present frame.
@group(1) @binding(1) var<storage> layers: array<u32>;
@group(2) @binding(0) var pictures: texture_2d_array<f32>;

struct Corner {
    @location(0) point: vec3f,
    // The picture's coordinates, then the lightmap's.
    @location(1) uv: vec4f,
    @location(2) texture: u32,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec4f,
    @location(1) @interpolate(flat) layer: u32,
}

struct Tinted {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec4f,
    @location(1) @interpolate(flat) layer: u32,
    @location(2) @interpolate(flat) tint: vec4f,
    @location(3) point: vec3f,
}

@vertex
fn plain_vertex(corner: Corner, @builtin(instance_index) object: u32) -> Surface {
    return Surface(project(vec4f(corner.point, 1.0) * objects[object].to_eye), corner.uv, layers[corner.texture]);
}

@vertex
fn tinted_vertex(corner: Corner, @builtin(instance_index) object: u32) -> Tinted {
    let point = vec4f(corner.point, 1.0) * objects[object].to_eye;
    return Tinted(project(point), corner.uv, layers[corner.texture], objects[object].tint, point);
}

fn lit(uv: vec4f, layer: u32) -> vec4f {
    let texel = textureSample(pictures, repeating, uv.xy, layer);
    // The lightmap holds half the light, which leaves room for what is brighter than the picture.
    return vec4f(texel.rgb * textureSampleLevel(lightmap, clamped, uv.zw, 0.0).rgb * 2.0, texel.a);
}

// Most of most frames, and so as little as can be.
@fragment
fn plain(in: Surface) -> @location(0) vec4f {
    return vec4f(lit(in.uv, in.layer).rgb, 1.0);
}

@fragment
fn tinted(in: Tinted) -> @location(0) vec4f {
    let colour = lit(in.uv, in.layer);
    if colour.a < 0.5 {
        discard;
    }
    return vec4f(murky(colour.rgb * in.tint.rgb, length(in.point)), 1.0);
}

// Premultiplied, so a tint with no alpha adds.
fn see_through(colour: vec4f, in: Tinted) -> vec4f {
    let hidden = exp(-length(in.point) * view.murk.w);
    return vec4f(colour.rgb * in.tint.rgb * hidden + view.murk.rgb * in.tint.a * (1.0 - hidden), in.tint.a) * colour.a;
}

@fragment
fn blended(in: Tinted) -> @location(0) vec4f {
    return see_through(lit(in.uv, in.layer), in);
}

@fragment
fn liquid(in: Tinted) -> @location(0) vec4f {
    let ripple = sin(in.uv.yx * 6.2831853 + view.up.w * 1.5707963) * 0.05;
    return see_through(lit(vec4f(in.uv.xy + ripple, in.uv.zw), in.layer), in);
}

struct Window {
    @builtin(position) clip: vec4f,
    // From the eye, along the map's axes.
    @location(0) way: vec3f,
}

@vertex
fn sky_vertex(corner: Corner, @builtin(instance_index) object: u32) -> Window {
    let to_eye = objects[object].to_eye;
    let point = vec4f(corner.point, 1.0) * to_eye;
    return Window(project(point), (to_eye * point).xyz);
}

@fragment
fn sky(in: Window) -> @location(0) vec4f {
    let way = normalize(in.way);
    let low = 1.0 - abs(way.z);
    let clear = mix(vec3f(0.3, 0.5, 0.82), vec3f(0.76, 0.84, 0.92), low * low * low);
    let drift = view.up.w / 512.0;
    let cloud = textureSampleLevel(noise, repeating, way.xy * 0.2 / (abs(way.z) + 0.18) + drift, 0.0).a;
    return vec4f(mix(clear, vec3f(0.96), smoothstep(0.5, 0.8, cloud) * smoothstep(0.0, 0.25, way.z)), 1.0);
}

// The layers look towards +x, -x, +y, -y, +z and -z. The four walls are upright, and the top and the
// bottom join the one at +x.
@fragment
fn sky_box(in: Window) -> @location(0) vec4f {
    let way = in.way;
    let size = abs(way);
    var layer = 4 + i32(way.z < 0.0);
    var right_down = vec2f(-way.y, way.x * sign(way.z)) / size.z;
    if size.x >= max(size.y, size.z) {
        layer = i32(way.x < 0.0);
        right_down = vec2f(-way.y * sign(way.x), -way.z) / size.x;
    } else if size.y >= size.z {
        layer = 2 + i32(way.y < 0.0);
        right_down = vec2f(way.x * sign(way.y), -way.z) / size.y;
    }
    return textureSampleLevel(pictures, clamped, right_down * 0.5 + 0.5, layer, 0.0);
}

@vertex
fn shadow_vertex(@location(0) point: vec3f, @builtin(instance_index) object: u32) -> @builtin(position) vec4f {
    return vec4f(vec4f(vec4f(point, 1.0) * objects[object].to_eye, 1.0) * view.to_shadow, 1.0);
}
