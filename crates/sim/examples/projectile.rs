//! Fires a shell at a ship that is crossing 1e15 m from the origin, where an `f64` would have steps
//! of 12 cm.

use farlands_sim::{
    Craft, DVec3, Frame, NewBody, Placement, Plan, Position, Prop, Ray, Shape, Sim, Target,
    Universe,
};

const MUZZLE_SPEED: f64 = 900.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut sim = Sim::new(Universe::new(Plan::default())?)?;
    let gun: Position = "1e15,0,0".parse()?;

    let mut crossing = Placement::from(gun.offset([2000.0, 0.0, 0.0])?);
    crossing.velocity = DVec3::Y * 50.0;
    let ship = sim.add(NewBody::new("ship", Craft::ship(), crossing))?;

    let sighting = sim
        .cast(&Ray::new(Frame::Space, gun, DVec3::X, 1e4))
        .ok_or("there is nothing to aim at")?;
    println!("the ship is {} m away", sighting.distance);

    // Matching its sideways speed leads the target.
    let mut shot = Placement::from(gun);
    shot.velocity = DVec3::X * MUZZLE_SPEED + crossing.velocity;
    let shell = sim.add(NewBody::new(
        "shell",
        Prop::new(Shape::Ball(0.04), 2.0),
        shot,
    ))?;

    while sim.tick() < 600 {
        sim.step()?;
        let hit = sim
            .contacts()
            .find(|contact| contact.partner_of(shell) == Some(Target::Body(ship)));
        if let Some(hit) = hit {
            sim.remove(shell);
            println!(
                "hit in tick {} at {:.3}, with {:.0} N s",
                sim.tick(),
                hit.position,
                hit.impulse
            );
            return Ok(());
        }
    }
    Err("the shell has missed".into())
}

#[test]
fn the_shell_hits() {
    main().unwrap();
}
