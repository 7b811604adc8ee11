//! The structs that engines can send, and the members of each: the names of the SDK's headers.

use super::Dialect;

/// A struct that a `delta.lst` may describe. In its lists, `name[3]` stands for three fields.
pub struct Struct {
    pub name: &'static str,
    members: &'static str,
    /// Those that only Xash3D has.
    extras: &'static str,
    /// Those that hold a place in the world.
    positions: &'static str,
    /// Those that the SDK's encoder looks up by name.
    encoded: &'static str,
}

const ENTITY: Struct = Struct {
    name: "entity_state_t",
    members: "aiment angles[3] animtime basevelocity[3] blending[2] body colormap controller[4] \
        effects eflags endpos[3] flFallVelocity frame framerate friction fuser1 fuser2 fuser3 \
        fuser4 gaitsequence gravity health impacttime iStepLeft iuser1 iuser2 iuser3 iuser4 \
        maxs[3] mins[3] modelindex movetype oldbuttons onground origin[3] owner playerclass \
        renderamt rendercolor.r rendercolor.g rendercolor.b renderfx rendermode scale sequence \
        skin solid spectator startpos[3] starttime team usehull velocity[3] vuser1[3] vuser2[3] \
        vuser3[3] vuser4[3] weaponanim weaponmodel",
    extras: "blending[4] entityType fov",
    positions: "origin[3] startpos[3] endpos[3]",
    encoded: "origin[3] angles[3]",
};

const BARE: Struct = Struct {
    name: "",
    members: "",
    extras: "",
    positions: "",
    encoded: "",
};

/// Every engine needs these.
pub static NEEDED: [Struct; 7] = [
    Struct {
        name: "clientdata_t",
        members: "ammo_cells ammo_nails ammo_rockets ammo_shells bInDuck deadflag flags \
            flDuckTime flSwimTime flTimeStepSound fov fuser1 fuser2 fuser3 fuser4 health iuser1 \
            iuser2 iuser3 iuser4 m_flNextAttack m_iId maxspeed origin[3] physinfo punchangle[3] \
            pushmsec tfstate velocity[3] view_ofs[3] viewmodel vuser1[3] vuser2[3] vuser3[3] \
            vuser4[3] waterjumptime waterlevel watertype weaponanim weapons",
        positions: "origin[3]",
        ..BARE
    },
    ENTITY,
    Struct {
        name: "entity_state_player_t",
        positions: "origin[3]",
        encoded: "origin[3]",
        ..ENTITY
    },
    Struct {
        name: "custom_entity_state_t",
        positions: "origin[3] angles[3]",
        encoded: "origin[3] angles[3] skin sequence animtime",
        ..ENTITY
    },
    Struct {
        name: "usercmd_t",
        members: "buttons forwardmove impact_index impact_position[3] impulse lerp_msec \
            lightlevel msec sidemove upmove viewangles[3] weaponselect",
        ..BARE
    },
    Struct {
        name: "weapon_data_t",
        members: "fuser1 fuser2 fuser3 fuser4 iuser1 iuser2 iuser3 iuser4 m_fAimedDamage \
            m_fInReload m_fInSpecialReload m_fInZoom m_flNextPrimaryAttack m_flNextReload \
            m_flNextSecondaryAttack m_flPumpTime m_flTimeWeaponIdle m_fNextAimBonus \
            m_fReloadTime m_iClip m_iId m_iWeaponState",
        ..BARE
    },
    Struct {
        name: "event_t",
        members: "angles[3] bparam1 bparam2 ducking entindex fparam1 fparam2 iparam1 iparam2 \
            origin[3]",
        extras: "flags velocity[3]",
        positions: "origin[3]",
        ..BARE
    },
];

/// Xash3D has a description of its own for this, which a file may replace. GoldSrc skips it.
pub static MOVEVARS: Struct = Struct {
    name: "movevars_t",
    extras: "accelerate airaccelerate bounce edgefriction fog_settings footsteps friction \
        gravity maxspeed maxvelocity rollangle rollspeed skyangle skycolor_r skycolor_g \
        skycolor_b skydir_x skydir_y skydir_z skyName skyvec_x skyvec_y skyvec_z \
        spectatormaxspeed stepsize stopspeed wateraccelerate wateralpha waterfriction \
        waveHeight zmax",
    ..BARE
};

fn fields(list: &str) -> Vec<String> {
    let expanded = |word: &str| {
        let array = word.strip_suffix(']').and_then(|word| word.split_once('['));
        match array.and_then(|(stem, length)| Some((stem, length.parse().ok()?))) {
            Some((stem, length)) => (0..length).map(|i: u8| format!("{stem}[{i}]")).collect(),
            None => vec![word.into()],
        }
    };
    list.split_whitespace().flat_map(expanded).collect()
}

impl Struct {
    pub fn members(&self, dialect: Dialect) -> Vec<String> {
        match dialect {
            Dialect::Xash3d => [fields(self.members), fields(self.extras)].concat(),
            _ => fields(self.members),
        }
    }

    pub fn positions(&self) -> Vec<String> {
        fields(self.positions)
    }

    pub fn encoded(&self) -> Vec<String> {
        fields(self.encoded)
    }
}
