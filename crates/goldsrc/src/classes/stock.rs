//! Every class that a map can hold for stock Half-Life, and how those look that bring their own model.

/// Those that editors offer.
pub const OFFERED: &str = "aiscripted_sequence ambient_generic ammo_357 ammo_9mmAR ammo_9mmbox ammo_9mmclip \
    ammo_ARgrenades ammo_buckshot ammo_crossbow ammo_gaussclip ammo_rpgclip button_target cycler \
    cycler_sprite cycler_weapon cycler_wreckage env_beam env_beverage env_blood env_bubbles \
    env_explosion env_fade env_funnel env_global env_glow env_laser env_message env_render \
    env_shake env_shooter env_sound env_spark env_sprite func_breakable func_button \
    func_conveyor func_door func_door_rotating func_friction func_guntarget func_healthcharger \
    func_illusionary func_ladder func_monsterclip func_mortar_field func_pendulum func_plat \
    func_platrot func_pushable func_recharge func_rot_button func_rotating func_tank \
    func_tankcontrols func_tanklaser func_tankmortar func_tankrocket func_trackautochange \
    func_trackchange func_tracktrain func_train func_traincontrols func_wall func_wall_toggle \
    func_water game_counter game_counter_set game_end game_player_equip game_player_hurt \
    game_player_team game_score game_team_master game_team_set game_text game_zone_player \
    gibshooter info_bigmomma info_intermission info_landmark info_node info_node_air info_null \
    info_player_deathmatch info_player_start info_target info_teleport_destination infodecal \
    item_airtank item_antidote item_battery item_healthkit item_longjump item_security item_suit \
    light light_environment light_spot momentary_door momentary_rot_button \
    monster_alien_controller monster_alien_grunt monster_alien_slave monster_apache \
    monster_babycrab monster_barnacle monster_barney monster_barney_dead monster_bigmomma \
    monster_bloater monster_bullchicken monster_cockroach monster_flyer_flock monster_furniture \
    monster_gargantua monster_generic monster_gman monster_grunt_repel monster_headcrab \
    monster_hevsuit_dead monster_hgrunt_dead monster_houndeye monster_human_assassin \
    monster_human_grunt monster_ichthyosaur monster_leech monster_miniturret monster_nihilanth \
    monster_osprey monster_rat monster_scientist monster_scientist_dead monster_sentry \
    monster_sitting_scientist monster_snark monster_tentacle monster_tripmine monster_turret \
    monster_zombie monstermaker multi_manager multisource path_corner path_track \
    player_loadsaved player_weaponstrip scripted_sentence scripted_sequence speaker \
    target_cdaudio trigger_auto trigger_autosave trigger_camera trigger_cdaudio \
    trigger_changelevel trigger_changetarget trigger_counter trigger_endsection trigger_gravity \
    trigger_hurt trigger_monsterjump trigger_multiple trigger_once trigger_push trigger_relay \
    trigger_teleport trigger_transition weapon_357 weapon_9mmAR weapon_9mmhandgun \
    weapon_crossbow weapon_crowbar weapon_egon weapon_gauss weapon_handgrenade weapon_hornetgun \
    weapon_rpg weapon_satchel weapon_shotgun weapon_snark weapon_tripmine weaponbox world_items \
    worldspawn xen_hair xen_plantlight xen_spore_large xen_spore_medium xen_spore_small xen_tree";

/// Old names and leftovers that the game still has.
pub const UNLISTED: &str = "ammo_egonclip ammo_glockclip ammo_mp5clip ammo_mp5grenades cine_blood cycler_prdroid \
    env_debris env_lightning env_smoker func_vehicle func_vehiclecontrols item_sodacan \
    monster_cine2_hvyweapons monster_cine2_scientist monster_cine2_slave monster_cine3_barney \
    monster_cine3_scientist monster_cine_barney monster_cine_panther monster_cine_scientist \
    monster_flyer monster_satchel monster_tentaclemaw monster_vortigaunt trigger weapon_glock \
    weapon_mp5 weapon_python";

/// Those that only compilers read.
pub const COMPILERS: &str = "func_detail func_group info_angularfade info_chopscale info_compile_parameters \
    info_hullshape info_leaf info_minlights info_overview_point info_portal info_smoothvalue \
    info_sunlight info_texlights info_translucent light_bounce light_shadow light_surface";

/// The classes that show `models/NAME.mdl`, by that name.
#[rustfmt::skip]
pub const MODELS: &[(&str, &str)] = &[
    ("agrunt", "monster_alien_grunt"),
    ("apache", "monster_apache"),
    ("baby_headcrab", "monster_babycrab"),
    ("barnacle", "monster_barnacle"),
    ("barney", "monster_barney monster_barney_dead"),
    ("big_mom", "monster_bigmomma"),
    ("bigrat", "monster_rat"),
    ("bullsquid", "monster_bullchicken"),
    ("controller", "monster_alien_controller"),
    ("floater", "monster_bloater"),
    ("fungus", "xen_spore_medium"),
    ("fungus(large)", "xen_spore_large"),
    ("fungus(small)", "xen_spore_small"),
    ("garg", "monster_gargantua"),
    ("gman", "monster_gman"),
    ("hair", "xen_hair"),
    ("hassassin", "monster_human_assassin"),
    ("headcrab", "monster_headcrab"),
    ("hgrunt", "monster_human_grunt monster_hgrunt_dead"),
    ("houndeye", "monster_houndeye"),
    ("icky", "monster_ichthyosaur"),
    ("islave", "monster_alien_slave monster_vortigaunt"),
    ("leech", "monster_leech"),
    ("light", "xen_plantlight"),
    ("miniturret", "monster_miniturret"),
    ("nihilanth", "monster_nihilanth"),
    ("osprey", "monster_osprey"),
    ("player", "monster_hevsuit_dead"),
    ("roach", "monster_cockroach"),
    ("scientist", "monster_scientist monster_scientist_dead monster_sitting_scientist"),
    ("sentry", "monster_sentry"),
    ("tentacle2", "monster_tentacle"),
    ("tree", "xen_tree"),
    ("turret", "monster_turret"),
    ("w_357", "weapon_357 weapon_python"),
    ("w_357ammobox", "ammo_357"),
    ("w_9mmAR", "weapon_9mmAR weapon_mp5"),
    ("w_9mmARclip", "ammo_9mmAR ammo_mp5clip"),
    ("w_9mmclip", "ammo_9mmclip ammo_glockclip"),
    ("w_9mmhandgun", "weapon_9mmhandgun weapon_glock"),
    ("w_antidote", "item_antidote"),
    ("w_ARgrenade", "ammo_ARgrenades ammo_mp5grenades"),
    ("w_battery", "item_battery"),
    ("w_chainammo", "ammo_9mmbox ammo_egonclip"),
    ("w_crossbow", "weapon_crossbow"),
    ("w_crossbow_clip", "ammo_crossbow"),
    ("w_crowbar", "weapon_crowbar"),
    ("w_egon", "weapon_egon"),
    ("w_gauss", "weapon_gauss"),
    ("w_gaussammo", "ammo_gaussclip"),
    ("w_grenade", "weapon_handgrenade"),
    ("w_hgun", "weapon_hornetgun"),
    ("w_longjump", "item_longjump"),
    ("w_medkit", "item_healthkit"),
    ("w_oxygen", "item_airtank"),
    ("w_rpg", "weapon_rpg"),
    ("w_rpgammo", "ammo_rpgclip"),
    ("w_satchel", "weapon_satchel"),
    ("w_security", "item_security"),
    ("w_shotbox", "ammo_buckshot"),
    ("w_shotgun", "weapon_shotgun"),
    ("w_sqknest", "weapon_snark"),
    ("w_squeak", "monster_snark"),
    ("w_suit", "item_suit"),
    ("w_weaponbox", "weaponbox"),
    ("zombie", "monster_zombie"),
];

/// The sequences that the key `pose` chooses among.
#[rustfmt::skip]
pub const POSES: &[(&str, &str)] = &[
    ("monster_barney_dead", "lying_on_back lying_on_side lying_on_stomach"),
    ("monster_hevsuit_dead", "deadback deadsitting deadstomach deadtable"),
    ("monster_hgrunt_dead", "deadstomach deadside deadsitting"),
    ("monster_scientist_dead", "lying_on_back lying_on_stomach dead_sitting dead_hang dead_table1 dead_table2 dead_table3"),
    ("monster_sitting_scientist", "sitlookleft"),
];
