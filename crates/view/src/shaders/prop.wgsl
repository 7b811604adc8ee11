// A map's studio models and sprites. As with brushes, colours are multiplied as they are stored.

@group(1) @binding(0) var skin: texture_2d<f32>;

struct Prop {
    @builtin(position) clip: vec4f,
    // The picture's coordinates, then how much light its side takes.
    @location(0) paint: vec3f,
    @location(1) point: vec3f,
    @location(2) @interpolate(flat) tint: vec4f,
}

@vertex
fn prop_vertex(@location(0) own: vec3f, @location(1) paint: vec3f, @builtin(instance_index) object: u32) -> Prop {
    let point = vec4f(own, 1.0) * objects[object].to_eye;
    return Prop(project(point), paint, point, objects[object].tint);
}

@fragment
fn prop(in: Prop) -> @location(0) vec4f {
    let texel = textureSample(skin, repeating, in.paint.xy);
    if texel.a < 0.5 {
        discard;
    }
    return vec4f(murky(texel.rgb * in.tint.rgb * in.paint.z, length(in.point)), 1.0);
}

// Premultiplied, so a tint with no alpha adds.
@fragment
fn glow(in: Prop) -> @location(0) vec4f {
    let texel = textureSample(skin, repeating, in.paint.xy);
    let hidden = exp(-length(in.point) * view.murk.w);
    return vec4f(texel.rgb * in.tint.rgb * in.paint.z * hidden, in.tint.a) * texel.a;
}
