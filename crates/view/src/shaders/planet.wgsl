// Terrain and sea are one mesh, told apart by the sign of the height. So no depth test decides
// where the shore is, and it cannot flicker from any distance.

struct Planet {
    air: Air,
    // w: 1 if it is the nearest.
    land: vec4f,
    // w: 1 if it shines.
    rock: vec4f,
    // w: 1 if it has a sea.
    sea: vec4f,
    // Its axis. w: metres of relief.
    pole: vec4f,
}

@group(1) @binding(0) var<uniform> planet: Planet;

struct Post {
    // w: metres over the sea.
    @location(0) point: vec4f,
    // What turns that into the coarser level's.
    @location(1) coarser: vec4f,
    @location(2) uv: vec2f,
    @location(3) normal: vec4f,
    @location(4) coarser_normal: vec4f,
}

struct Land {
    @builtin(position) clip: vec4f,
    @location(0) point: vec4f,
    @location(1) normal: vec3f,
    @location(2) up: vec3f,
    @location(3) uv: vec2f,
    @location(4) added: vec3f,
    @location(5) kept: vec3f,
    @location(6) sunlight: vec3f,
    @location(7) skylight: vec3f,
}

@vertex
fn terrain_vertex(post: Post, @builtin(instance_index) object: u32) -> Land {
    let to_eye = objects[object].to_eye;
    // By the distance at which its parent takes over, a patch has become its parent.
    let morph = smoothstep(0.62, 0.96, length(vec4f(post.point.xyz, 1.0) * to_eye) * objects[object].extra.x);
    let own = post.point + post.coarser * morph;
    var point = vec4f(own.xyz, 1.0) * to_eye;
    let away = away_from(planet.air, point);
    var out: Land;
    out.up = normalize(away);
    if view.murk.w == 0.0 {
        point -= out.up * min(own.w, 0.0) * planet.sea.w;
    }
    out.clip = project(point);
    out.point = vec4f(point, own.w);
    out.normal = vec4f(mix(post.normal.xyz, post.coarser_normal.xyz, morph), 0.0) * to_eye;
    out.uv = post.uv;
    out.sunlight = sunlight_at(planet.air, away);
    out.skylight = skylight_at(planet.air, away);
    let metres = length(point);
    var air = veil(planet.air, point / metres, metres, HAZE);
    if planet.land.w == 0.0 {
        let near = veil(view.airs[0], point / metres, metres, 1.0);
        // Its day side outshines the sky more than it would, or it would be a pale ghost.
        let washed = 1.0 - 0.7 * out.sunlight.g * max(dot(out.up, planet.air.sun.xyz), 0.0);
        air = Veil(near.added * washed + air.added * near.kept, air.kept * near.kept);
    }
    out.added = air.added;
    out.kept = air.kept;
    return out;
}

@fragment
fn terrain(in: Land) -> @location(0) vec4f {
    let broad = textureSample(noise, repeating, in.uv / 512.0);
    // Bent by the broad noise, so that it is not seen to repeat.
    let middle = textureSample(noise, repeating, in.uv / 64.0 + broad.ra * 0.9);
    let fine = textureSample(noise, repeating, in.uv / 4.0 + middle.a * 0.8);
    let wave = textureSample(noise, repeating, in.uv / 16.0 + view.up.w / 64.0).gb + textureSample(noise, repeating, in.uv / 64.0 - view.up.w / 128.0).gb - 1.0;
    let height = in.point.w;

    let up = normalize(in.up);
    let east = normalize(cross(planet.pole.xyz, up) + 1e-5);
    let north = cross(up, east);
    let smooth_normal = normalize(in.normal);
    let way = normalize(in.point.xyz);
    // Metres of height across a pixel. `fwidth(height)` would jump from one triangle to the next.
    let climb = length(up - smooth_normal * dot(way, up) / min(dot(way, smooth_normal), -0.05));
    let shore_width = length(dpdx(way)) * length(in.point.xyz) * (climb + 0.02) * 1.4 + 1e-4;
    // A beach narrower than a pixel would glitter, so it fades.
    let sandy = 1.0 / (1.0 + shore_width * shore_width);
    let slope = 1.0 - dot(smooth_normal, up);
    let rise = height / planet.pole.w;
    let bare = smoothstep(0.07, 0.13, slope + (middle.r - 0.5) * 0.12 + max(rise - 0.3, 0.0) * 0.25);
    // From afar the noise would be seen to repeat, and the height alone tells dry from green.
    let patches = (broad.a * 0.55 + broad.r * 0.25 + middle.a * 0.2 - 0.5) * smoothstep(4000.0, 500.0, length(in.point.xyz));
    let lush = mix(vec3f(0.42, 0.52, 0.5), vec3f(1.45, 1.1, 1.05), smoothstep(-0.22, 0.26, patches + 0.1 * cos(rise * 17.0)));
    var albedo = mix(planet.land.rgb * mix(vec3f(lush.g), lush, planet.air.sun.w), planet.rock.rgb * (0.55 + middle.a * 0.9), bare);
    let beach = smoothstep(1.5, 0.7, height + (middle.r - 0.5) * 2.0) * planet.sea.w * sandy * (1.0 - bare * 0.7);
    let sand = mix(vec3f(0.52, 0.43, 0.27), planet.land.rgb, 0.2);
    albedo = mix(albedo, sand * (0.6 + 0.4 * smoothstep(0.0, 0.25, height)), beach) * (0.55 + 0.9 * mix(0.5, fine.r, smoothstep(120.0, 20.0, length(in.point.xyz))));
    let polar = pow(abs(dot(up, planet.pole.xyz)), 10.0);
    let snow = smoothstep(0.62, 0.66, rise + polar + (broad.r - 0.5) * 0.25 - slope * 0.45) * planet.air.sun.w;
    albedo = mix(albedo, vec3f(0.8, 0.83, 0.88), snow);

    let bump = (middle.gb - 0.5) * (0.25 + bare * 0.9) + (fine.gb - 0.5) * 0.45;
    let normal = normalize(smooth_normal + east * bump.x + north * bump.y);
    let sun = planet.air.sun.xyz;
    let direct = in.sunlight * 1.9 * lit_part(in.point.xyz, up);
    var colour = albedo * (direct * max(dot(normal, sun), 0.0) + in.skylight * (0.6 + 0.4 * dot(normal, up)));

    if planet.sea.w > 0.0 && height < shore_width && view.murk.w == 0.0 {
        let surface = normalize(up + (east * wave.x + north * wave.y) * 0.3);
        let level_light = direct * max(dot(up, sun), 0.0) + in.skylight;
        let bed = mix(planet.sea.rgb * vec3f(1.5, 4.0, 2.4), sand * 0.55, exp(min(height, 0.0) * 1.1) * sandy);
        let foam = smoothstep(-0.14, 0.0, height + (fine.a - 0.6) * 0.2) * smoothstep(0.1, 0.02, shore_width) * 0.45;
        let body = mix(mix(planet.sea.rgb, bed, exp(min(height, 0.0) * 0.1)), vec3f(0.8), foam) * level_light;
        let mirror = 0.02 + 0.6 * pow(1.0 - max(-dot(way, surface), 0.0), 5.0);
        let glint = pow(max(dot(reflect(way, surface), sun), 0.0), 260.0) * (0.2 + 0.8 * smoothstep(900.0, 100.0, length(in.point.xyz)));
        let water = mix(body, in.skylight * 1.9, mirror) + direct * glint * 0.7;
        colour = mix(water, colour, smoothstep(-shore_width, shore_width, height));
    }
    colour = mix(colour, vec3f(9.0, 7.0, 4.5), planet.rock.w);
    return vec4f(murky(encode(colour * in.kept + in.added), length(in.point.xyz)), 1.0);
}
