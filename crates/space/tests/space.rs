//! Positions, their text, frames and the anchor.

use farlands_space::{
    Anchor, Displacement, Frame, ParseError, Position, Rotation, from_y_up, to_y_up,
};
use fastrand::Rng;

const EDGE: i128 = 1 << 126;

/// Of any magnitude up to `bits`.
fn steps(rng: &mut Rng, bits: u32) -> [i128; 3] {
    [(); 3].map(|()| rng.i128(..) >> rng.u32(128 - bits..128))
}

fn position(rng: &mut Rng, bits: u32) -> Position {
    Position::from_steps(steps(rng, bits)).unwrap()
}

fn x_of(word: &str) -> Result<i128, ParseError> {
    format!("{word},0,0")
        .parse()
        .map(|position: Position| position.steps()[0])
}

fn near(a: [f64; 3], b: [f64; 3], tolerance: f64) -> bool {
    (0..3).all(|axis| (a[axis] - b[axis]).abs() <= tolerance)
}

#[test]
fn a_printed_position_reads_back_the_same() {
    let mut rng = Rng::with_seed(1);
    let edges = Position::from_steps([EDGE - 1, 1 - EDGE, -1]).unwrap();
    for position in (0..5000).map(|_| position(&mut rng, 126)).chain([edges]) {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
    assert!(
        edges
            .to_string()
            .ends_with(",-0.00000000023283064365386962890625")
    );
    assert_eq!(
        format!("{:.2}", "1.259,-3,0.5".parse::<Position>().unwrap()),
        "1.25,-3,0.5"
    );
}

#[test]
fn text_goes_to_the_nearest_step_and_not_through_a_float() {
    let cases = [
        ("9.1e24", (91 * 10_i128.pow(23)) << 32),
        ("100000.05", (100_000 << 32) + 214_748_365),
        (
            "-10000000000000000000.1",
            -((10_i128.pow(19) << 32) + 429_496_730),
        ),
        (" +.5 ", 1 << 31),
        ("5.E-1", 1 << 31),
        ("0.00000000001e11", 1 << 32),
        ("0e99999999999999999999999", 0),
        ("1e-99999999999999999999999", 0),
        // Half a step and one and a half go to the even neighbour; a hair more goes up.
        ("0.000000000116415321826934814453125", 0),
        ("0.000000000349245965480804443359375", 2),
        (
            "0.00000000011641532182693481445312500000000000000000000001",
            1,
        ),
    ];
    for (word, steps) in cases {
        assert_eq!(x_of(word), Ok(steps), "{word}");
    }
}

#[test]
fn bad_text_is_refused() {
    for word in [
        "", ".", "e5", "1e", "nan", "inf", "0x10", "1 2", "--1", "1.2.3", "1,2", "٣",
    ] {
        assert_eq!(x_of(word), Err(ParseError::Malformed), "{word}");
    }
    for word in [
        "2e28",
        "-2e28",
        "19807040628566084398385987584",
        "9e28",
        "1e30",
        "1e99999999999999999999",
    ] {
        assert_eq!(x_of(word), Err(ParseError::OutOfRange), "{word}");
    }
}

#[test]
fn overflow_is_an_error_and_never_a_wrap() {
    let edge = Position::from_steps([EDGE - 1, 1 - EDGE, 0]).unwrap();
    let opposite = Position::ORIGIN.shifted(Position::ORIGIN - edge).unwrap();
    assert_eq!(opposite.shifted(edge - opposite), Ok(edge));
    assert!(edge.shifted(edge - opposite).is_err());
    assert!((edge - opposite).checked_add(edge - opposite).is_err());
    assert!(edge.offset([1e-9, 0.0, 0.0]).is_err());
    for step in [f64::NAN, f64::INFINITY, -1e300, 2e28] {
        assert!(Position::ORIGIN.offset([0.0, 0.0, step]).is_err(), "{step}");
    }
    assert!(Displacement::from_steps([i128::MIN, 0, 0]).is_err());
}

#[test]
fn a_difference_becomes_the_nearest_float() {
    let mut rng = Rng::with_seed(2);
    let ties = (60..120).flat_map(|bit| {
        [0, 1]
            .map(|hair| [1, -1, 1].map(|sign| sign * ((1_i128 << bit) + (1 << (bit - 53)) + hair)))
    });
    for steps in (0..20_000).map(|_| steps(&mut rng, 127)).chain(ties) {
        let expected = steps.map(|axis| axis as f64 / 2_f64.powi(32));
        assert_eq!(Displacement::from_steps(steps).unwrap().metres(), expected);
    }
}

#[test]
fn a_move_is_the_same_from_every_position() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let start = position(&mut rng, 125);
        let step = [(); 3].map(|()| (rng.f64() - 0.5) * 10_f64.powi(rng.i32(-12..20)));
        assert_eq!(
            start.offset(step).unwrap() - start,
            Position::ORIGIN.offset(step).unwrap() - Position::ORIGIN
        );
    }
}

#[test]
fn a_frame_converts_there_and_back_wherever_it_is() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let mut frame = Frame::at(position(&mut rng, 125));
        let far = position(&mut rng, 120);
        assert_eq!(frame.to_local(frame.to_parent(far).unwrap()), Ok(far));

        (frame.spin, frame.velocity) = ([rng.f64(), -rng.f64(), 0.3], [30.0, 1.0, -4.0]);
        let frame = frame.advanced(7.0).unwrap();
        let local = position(&mut rng, 50);
        let back = frame.to_local(frame.to_parent(local).unwrap()).unwrap();
        assert!((back - local).length() < 1e-8);
        let outside = frame.velocity_to_parent(local, [1.0, 2.0, 3.0]);
        assert!(near(
            frame.velocity_to_local(local, outside),
            [1.0, 2.0, 3.0],
            1e-8
        ));
    }
}

#[test]
fn a_spinning_frame_carries_what_rests_in_it() {
    let mut frame = Frame::at(Position::ORIGIN);
    (frame.spin, frame.velocity) = ([0.0, 0.0, std::f64::consts::FRAC_PI_2], [0.0, 0.0, 5.0]);
    let seat = Position::ORIGIN.offset([2.0, 0.0, 0.0]).unwrap();
    let later = frame.advanced(1.0).unwrap().to_parent(seat).unwrap();
    assert!(near(
        later.relative_to(Position::ORIGIN),
        [0.0, 2.0, 5.0],
        1e-9
    ));
    frame.spin = [0.0, 0.0, 3.0];
    assert_eq!(frame.velocity_to_parent(seat, [0.0; 3]), [0.0, 6.0, 5.0]);
    // ω²r outwards, and 2ωv to the right of the motion.
    assert_eq!(
        frame.apparent_acceleration(seat, [1.0, 0.0, 0.0]),
        [18.0, -6.0, 0.0]
    );
}

#[test]
fn y_up_keeps_up_up_and_mirrors_nothing() {
    assert_eq!(
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(to_y_up),
        [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
    );
    assert_eq!(from_y_up(to_y_up([1, 2, 3])), [1, 2, 3]);
    let (turn, vector) = (Rotation([0.1, 0.5, -0.7, 0.5]), [1.0, 2.0, 3.0]);
    assert!(near(
        turn.to_y_up().apply(to_y_up(vector)),
        to_y_up(turn.apply(vector)),
        1e-12
    ));
    assert_eq!(turn.to_y_up().from_y_up(), turn);
}

#[test]
fn the_anchor_follows_the_player_and_nothing_jumps() {
    let player: Position = "1e24,-3e15,0.1".parse().unwrap();
    let mut anchor = Anchor::at(player).y_up();
    let dust = anchor.absolute([1.0, 2.0, 3.0]).unwrap();
    assert_eq!(dust.relative_to(player), [1.0, -3.0, 2.0]);
    assert_eq!(
        anchor.follow(player.offset([99.0, 0.0, 0.0]).unwrap(), 100.0),
        None
    );
    let shift = anchor.follow(player.offset([0.0, 101.0, 0.0]).unwrap(), 100.0);
    assert_eq!(shift, Some([0.0, 0.0, 101.0]));
    assert_eq!(anchor.local(dust), [1.0, 2.0, 104.0]);
}

#[cfg(feature = "serde")]
#[test]
fn json_holds_a_position_as_text() {
    let position: Position = "9.1e24,0.5,-1".parse().unwrap();
    let json = serde_json::to_string(&position).unwrap();
    assert_eq!(json, r#""9100000000000000000000000,0.5,-1""#);
    assert_eq!(serde_json::from_str::<Position>(&json).unwrap(), position);
    assert!(serde_json::from_str::<Position>(r#""1e29,0,0""#).is_err());
}
