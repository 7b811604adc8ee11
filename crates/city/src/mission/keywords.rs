//! What each keyword's coordinate means.
//!
//! The first rows were measured on the demo's `MISSION.INI`. The others, and the commands that
//! it does not use, are named in DMA Design's "GTA Mission Template Description" of 1998.

/// The form that a keyword takes, when it is not zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Cubes,
    Points,
    /// Both, or nobody knows; the size of the numbers decides.
    Either,
}

/// What a keyword's z names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// The lid that the thing stands on.
    StandsOn,
    /// The cube that it is in or the lid under it; files do both.
    Near,
    /// A cube of a building, as often as not.
    Wall,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub takes: Takes,
    pub sense: Sense,
    /// How many numbers follow, where that was measured.
    pub numbers: Option<usize>,
}

use Sense::{Near, StandsOn, Wall};
use Takes::{Cubes, Either, Points};

#[rustfmt::skip]
const OBJECTS: &[(Takes, Sense, Option<usize>, &str)] = &[
    (Cubes, StandsOn, Some(2), "POWERUP TELEPHONE PARKED HELLS PLAYER"),
    (Cubes, Near, Some(2), "CARTRIGGER GUN_TRIG MPHONES PHONE_TOGG SPRAY TRIGGER"),
    (Cubes, Near, Some(3), "DUM_MISSION_TRIG"),
    (Cubes, Wall, Some(2), "BOMBSHOP"),
    (Cubes, Wall, Some(3), "DOOR"),
    (Points, StandsOn, Some(2), "FUTURE FUTUREPED OBJECT"),
    (Points, Near, Some(2), "CRANE"),
    // The command that makes a FUTURECAR decides its form.
    (Either, StandsOn, Some(2), "FUTURECAR"),
    // These are also what explosions are aimed at.
    (Either, Wall, Some(2), "DUMMY TARGET"),
    (Either, Near, Some(2), "COUNTER MISSION_COUNTER MISSION_TOTAL SECRET_MISSION_COUNTER TARGET_SCORE"),
    (Either, Near, Some(4), "GTA_DEMAND"),

    (Points, StandsOn, None, "PED PARKED_PIXELS"),
    (Points, Wall, None, "CHOPPER_ENDPOINT"),
    (Either, StandsOn, None, "CAR CARBOMB DRIVER DRIVER_PARK MODEL_CAR STOPPED"),
    (Either, Wall, None, "BARRIER BASIC_BARRIER BLOCK_INFO MODEL_BARRIER MODEL_DOOR SPECIFIC_BARR SPECIFIC_DOOR"),
    (Either, Near, None, "BOMBSHOP_COST CANNON_START CARBOMB_TRIG CARDESTROY_TRIG CARWAIT_TRIG \
        CORRECT_CAR_TRIG CORRECT_MOD_TRIG DAMAGE_TRIG DUM_PED_BLOCK_TRIG FINAL_MULTI GUN_SCREEN \
        MID_MULTI_SETUP MIDPOINT_MULTI MOVING_TRIG ONETRIGGER PEDCAR_TRIG SETUP_SPEED"),
];

/// Objects whose first number is the label of a command.
const STARTERS: &str = "CARDESTROY_TRIG CARTRIGGER CARWAIT_TRIG CORRECT_CAR_TRIG CORRECT_MOD_TRIG \
    DAMAGE_TRIG DUM_MISSION_TRIG DUM_PED_BLOCK_TRIG GUN_SCREEN GUN_TRIG PEDCAR_TRIG TRIGGER";

const COMMANDS: &str = "ADD_A_LIFE ANSWER ARE_BOTH_ONSCREEN ARMEDMESS ARROW ARROWCAR ARROWPED \
    ARROW_OFF BANK_ALARM_OFF BANK_ALARM_ON BANK_ROBBERY BRIEF CANCEL_BRIEFING CAR_ON CHANGE_BLOCK \
    CHANGE_PED_TYPE CHANGE_TYPE CHECK_CAR CLOSE_DOOR COMPARE CRANE DEAD_ARRESTED DECCOUNT \
    DELAY_CRIME DESTROY DISABLE DISARMMESS DONOWT DOOR_OFF DOOR_ON DO_GTA DO_MODEL DO_REPO DROP_ON \
    DROP_WANTED_LEVEL DUMMYON ENABLE END EXPLODE EXPLODE_CAR EXPL_LAST EXPL_NO_FIRE EXPL_PED \
    FREEUP_CAR FREEZE_ENTER FREEZE_TIMED FRENZY_BRIEF FRENZY_CHECK FRENZY_SET GARAGE_SEND \
    GENERAL_ONSCREEN GET_CAR_INFO GET_DRIVER_INFO GOTO GOTO_DROPOFF HELL_ON HUNTOFF HUNTON \
    INCCOUNT INC_HEADS IS_A_TRAIN_WRECKED IS_GOAL_DEAD IS_PED_ARRESTED IS_PED_IN_CAR \
    IS_PED_STUNNED IS_PLAYER_ON_TRAIN IS_POWERUP_DONE KEEP_THIS_PROC KF_BRIEF_GENERAL \
    KF_BRIEF_TIMED KF_CANCEL_BRIEFING KF_CANCEL_GENERAL KF_PROCESS KICKSTART KILL_CAR KILL_DROP \
    KILL_OBJ KILL_PED KILL_PROCESS KILL_SIDE_PROC KILL_SPEC_PROC LOCATE LOCATE_STOPPED LOCK_DOOR \
    MAKEOBJ MESSAGE_BRIEF MISSION_END MOBILE_BRIEF MODEL_FUTURE MODEL_HUNT MPHONE NEXT_KICK OBTAIN \
    OPEN_DOOR PARK PARKED_ON PARKED_PIXELS_ON PED_BACK PED_ON PED_OUT_OF_CAR PED_POLICE PED_SENDTO \
    PED_WEAPON PIXEL_CAR_ON PLAIN_EXPL_BUILDING PLAYER_ARE_BOTH_ONSCREEN POWERUP_OFF POWERUP_ON \
    P_BRIEF P_BRIEF_TIMED RED_ARROW RED_ARROW_OFF REMAP_CAR REMAP_PED RESET RESET_KF \
    RESET_WITH_BRIEFS RETURN_CONTROL SCORE_CHECK SENDTO SETBOMB SETUP_REPO SET_COLLIDE \
    SET_KILLTRIG SET_NO_COLLIDE SET_PED_SPEED SPEECH_BRIEF STARTUP START_CHOPPER START_DRIVER \
    START_HIRED_ESC START_MODEL STEAL STOP_FRENZY SURVIVE THROW THROW_TO_POINT UNFREEZE_ENTER \
    UNLOCK_DOOR WAIT_FOR_PED WAIT_FOR_PLAYER WRECK_A_TRAIN WRECK_CURR_TRAIN";

fn lists(list: &str, keyword: &str) -> bool {
    list.split(' ').any(|word| word == keyword)
}

impl Rule {
    pub const UNKNOWN: Self = Self {
        takes: Either,
        sense: Near,
        numbers: None,
    };

    /// For an object's keyword, in upper case.
    pub fn of(keyword: &str) -> Option<Self> {
        let row = OBJECTS.iter().find(|row| lists(row.3, keyword));
        row.map(|&(takes, sense, numbers, _)| Self {
            takes,
            sense,
            numbers,
        })
    }
}

pub fn names_a_label(keyword: &str) -> bool {
    lists(STARTERS, keyword)
}

pub fn is_command(keyword: &str) -> bool {
    lists(COMMANDS, keyword)
}
