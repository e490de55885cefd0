<?xml version="1.0" encoding="UTF-8" ?>
<class name="FlinchModifier3D" inherits="SkeletonModifier3D">
	<brief_description>
		Makes a skinned character react to being hit.
	</brief_description>
	<description>
		Put it under a character's [Skeleton3D] and call [method hit]. The skin dents, and the character flinches, staggers, or falls and gets up, on top of whatever animates the skeleton. Bodies, limits and get-ups are derived from the skeleton and its meshes.
		[codeblock]
		var skin := FlinchModifier3D.cast(get_world_3d(), muzzle, muzzle + aim * 100.0)
		if skin:
		    skin.character.hit(skin.position, aim, 90.0)
		[/codeblock]
		Points and directions are global. Wherever a bone is named, a role may be: [code]pelvis[/code], [code]spine[/code], [code]chest[/code], [code]neck[/code], [code]head[/code], or one of [code]upper_arm[/code], [code]lower_arm[/code], [code]hand[/code], [code]upper_leg[/code], [code]lower_leg[/code] and [code]foot[/code] with [code]_l[/code] or [code]_r[/code].
		A call that fails prints why, and changes nothing. Signals come at the end of the frame. Leaving the tree, or switching [member SkeletonModifier3D.active] off, ends any reaction.
	</description>
	<methods>
		<method name="blast" qualifiers="static">
			<return type="int" />
			<param index="0" name="world" type="World3D" />
			<param index="1" name="center" type="Vector3" />
			<param index="2" name="radius" type="float" />
			<param index="3" name="impulse" type="float" />
			<param index="4" name="ignore" type="FlinchModifier3D" default="null" />
			<description>
				Hits every character in reach that the level does not shield, and returns how many. The impulse falls to 0 at [param radius].
			</description>
		</method>
		<method name="can_move">
			<return type="bool" />
			<description>
				Whether the game's script should move the character. It is [code]false[/code] in a stagger, a fall and a get-up.
			</description>
		</method>
		<method name="cast" qualifiers="static">
			<return type="Dictionary" />
			<param index="0" name="world" type="World3D" />
			<param index="1" name="from" type="Vector3" />
			<param index="2" name="to" type="Vector3" />
			<param index="3" name="radius" type="float" default="0.0" />
			<param index="4" name="ignore" type="FlinchModifier3D" default="null" />
			<description>
				Finds the first skin that a ray or a ball meets. The result is empty, or has [code]character[/code] (the [FlinchModifier3D]), [code]position[/code], [code]normal[/code] and [code]bone[/code]. The level is not tried, so end the ray where it meets that.
			</description>
		</method>
		<method name="get_bone_transform">
			<return type="Transform3D" />
			<param index="0" name="bone" type="StringName" />
			<description>
				Where Flinch last showed the bone, globally and with no scale. [method Skeleton3D.get_bone_global_pose] gives the animation alone, outside of a modifier.
			</description>
		</method>
		<method name="get_state">
			<return type="int" enum="FlinchModifier3D.State" />
			<description>
				A stagger is [constant STATE_ANIMATED].
			</description>
		</method>
		<method name="get_total_mass">
			<return type="float" />
			<description>
				In kilograms, at the character's scale. Multiply it by a speed to get an impulse that suits any character.
			</description>
		</method>
		<method name="get_up">
			<return type="void" />
			<description>
				A fallen character gets up, once it has settled and there is room. See [member auto_get_up].
			</description>
		</method>
		<method name="get_warnings">
			<return type="PackedStringArray" />
			<description>
				The configuration warnings, at run time too.
			</description>
		</method>
		<method name="grab">
			<return type="void" />
			<param index="0" name="bone" type="StringName" />
			<param index="1" name="target" type="Vector3" />
			<param index="2" name="strength" type="float" default="0.0" />
			<description>
				Holds a bone at [param target], with up to [param strength] newtons; 0 is three times the character's weight. Past that, [signal grab_broke].
			</description>
		</method>
		<method name="hit">
			<return type="int" enum="FlinchModifier3D.Tier" />
			<param index="0" name="point" type="Vector3" />
			<param index="1" name="direction" type="Vector3" />
			<param index="2" name="impulse" type="float" />
			<param index="3" name="max_tier" type="int" enum="FlinchModifier3D.Tier" default="3" />
			<description>
				Strikes the skin nearest to [param point], with an [param impulse] in newton-seconds, and returns the reaction. For a person of 70 kg, 20 is a flinch, 90 a stagger and 250 a knock-down. Hits add up and wear off.
			</description>
		</method>
		<method name="hit_bone">
			<return type="int" enum="FlinchModifier3D.Tier" />
			<param index="0" name="bone" type="StringName" />
			<param index="1" name="direction" type="Vector3" />
			<param index="2" name="impulse" type="float" />
			<param index="3" name="max_tier" type="int" enum="FlinchModifier3D.Tier" default="3" />
			<description>
				As [method hit], where a ray along [param direction] toward [param bone] meets the skin.
			</description>
		</method>
		<method name="hit_stop">
			<return type="void" />
			<param index="0" name="seconds" type="float" />
			<description>
				Freezes this character, with its bodies and montages. The [AnimationMixer] under it plays on.
			</description>
		</method>
		<method name="is_dead">
			<return type="bool" />
			<description>
				Whether [method kill] has been called since the last [method reset].
			</description>
		</method>
		<method name="is_playing">
			<return type="bool" />
			<param index="0" name="montage" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				Whether that montage, or any, has started and has neither ended nor been interrupted.
			</description>
		</method>
		<method name="jump_to_section">
			<return type="void" />
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="section" type="StringName" />
			<description>
				Moves a playing montage to the start of a section.
			</description>
		</method>
		<method name="kill">
			<return type="void" />
			<param index="0" name="montage" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				The character goes slack and stays down, until [method reset]. A [param montage] plays for half of its length first.
			</description>
		</method>
		<method name="let_go">
			<return type="void" />
			<description>
				Ends a [method grab] or a [method pull].
			</description>
		</method>
		<method name="play">
			<return type="float" />
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="rate" type="float" default="1.0" />
			<param index="2" name="section" type="StringName" default="&amp;&quot;&quot;" />
			<param index="3" name="mirror" type="bool" default="false" />
			<description>
				Plays one of [member montages], one of the profile's, or once any animation of [member animation_mixer]. Returns the seconds until it will have ended: [constant @GDScript.INF] if it loops or holds, and 0 if it was refused, as a full-body one is in a get-up.
			</description>
		</method>
		<method name="pull">
			<return type="void" />
			<param index="0" name="bone" type="StringName" />
			<param index="1" name="target" type="Vector3" />
			<description>
				Moves the target of a [method grab]. With no grab, drags the bone gently.
			</description>
		</method>
		<method name="push">
			<return type="int" enum="FlinchModifier3D.Tier" />
			<param index="0" name="velocity" type="Vector3" />
			<param index="1" name="max_tier" type="int" enum="FlinchModifier3D.Tier" default="3" />
			<description>
				Shoves the whole body by [param velocity], in m/s. It has a hit's tiers, but no dent, flinch or [signal hit_taken].
			</description>
		</method>
		<method name="rebuild">
			<return type="void" />
			<description>
				Derives the rig again. Call it after changing the character's meshes, its rest pose, or the keys of an animation.
			</description>
		</method>
		<method name="recover">
			<return type="void" />
			<param index="0" name="from_bone" type="StringName" default="&amp;&quot;&quot;" />
			<description>
				Fades what [method start_ragdoll] began back to the animation.
			</description>
		</method>
		<method name="reset">
			<return type="void" />
			<description>
				Stands the character up where [member body] now is, alive and with no montages: a respawn.
			</description>
		</method>
		<method name="set_next_section">
			<return type="void" />
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="section" type="StringName" />
			<param index="2" name="next" type="StringName" />
			<description>
				Says what follows a section, for this play. Its own name loops it, and an empty one ends the montage.
			</description>
		</method>
		<method name="set_warp_target">
			<return type="void" />
			<param index="0" name="name" type="StringName" />
			<param index="1" name="target" type="Transform3D" />
			<description>
				Sets where the profile's warp windows of that name bring the character. It faces along the target's +Z.
			</description>
		</method>
		<method name="start_ragdoll">
			<return type="void" />
			<param index="0" name="from_bone" type="StringName" default="&amp;&quot;&quot;" />
			<param index="1" name="weight" type="float" default="1.0" />
			<param index="2" name="drive" type="float" default="0.0" />
			<description>
				Simulates a bone and all below it, or the whole body, until [method recover] or [method get_up]. [param weight] is how much of that shows, from 0 to 1. A [param drive] of 0 is limp, and 1 holds the animated pose firmly.
			</description>
		</method>
		<method name="stop">
			<return type="void" />
			<param index="0" name="montage" type="StringName" default="&amp;&quot;&quot;" />
			<param index="1" name="blend" type="float" default="-1.0" />
			<description>
				Fades out a montage, or all of them, over [param blend] seconds. A negative one is its own blend-out.
			</description>
		</method>
	</methods>
	<members>
		<member name="animation_mixer" type="NodePath" setter="set_animation_mixer" getter="get_animation_mixer" default="NodePath(&quot;&quot;)">
			Whose animations [method play] takes, and where get-ups are looked for. If empty, the first [AnimationMixer] in the imported scene.
		</member>
		<member name="arm_swing" type="float" setter="set_arm_swing" getter="get_arm_swing" default="1.0">
			Scales the arms' swing in a stagger.
		</member>
		<member name="auto_get_up" type="bool" setter="set_auto_get_up" getter="get_auto_get_up" default="true">
			If [code]false[/code], a character that is knocked down waits for [method get_up].
		</member>
		<member name="auto_idle" type="bool" setter="set_auto_idle" getter="get_auto_idle" default="true">
			While the skeleton is in its rest pose, plays the character's own idle, or else Flinch's.
		</member>
		<member name="body" type="NodePath" setter="set_body" getter="get_body" default="NodePath(&quot;&quot;)">
			The node that staggers, falls and root motion move. If empty, the nearest [CharacterBody3D] above, or else the root of the imported scene.
		</member>
		<member name="busy_hand_l" type="bool" setter="set_busy_hand_l" getter="get_busy_hand_l" default="false">
			The left hand holds something, so it does not swing, brace or go to a wound.
		</member>
		<member name="busy_hand_r" type="bool" setter="set_busy_hand_r" getter="get_busy_hand_r" default="false">
			As [member busy_hand_l], for the right.
		</member>
		<member name="collision_layer" type="int" setter="set_collision_layer" getter="get_collision_layer" default="1">
			The layers of the character's rigid bodies, which exist only while they are simulated. Queries report this node as their collider.
		</member>
		<member name="collision_mask" type="int" setter="set_collision_mask" getter="get_collision_mask" default="1">
			The layers that it stands on, falls on and is hit by.
		</member>
		<member name="dent_intensity" type="float" setter="set_dent_intensity" getter="get_dent_intensity" default="1.0">
			Scales every dent. 0 saves their cost.
		</member>
		<member name="draw_bodies" type="bool" setter="set_draw_bodies" getter="get_draw_bodies" default="false">
			Draws the bodies, in the editor too: blue where the animation shows, and red where physics does.
		</member>
		<member name="fall_tension" type="float" setter="set_fall_tension" getter="get_fall_tension" default="1.0">
			How hard a living fall reaches and guards. 0 is limp.
		</member>
		<member name="fight_range" type="float" setter="set_fight_range" getter="get_fight_range" default="0.35">
			A knock-down is fought with steps, up to this share over [member knock_down_speed].
		</member>
		<member name="flinch_strength" type="float" setter="set_flinch_strength" getter="get_flinch_strength" default="1.0">
			Scales how far a blow throws what it strikes.
		</member>
		<member name="get_up_fade" type="float" setter="set_get_up_fade" getter="get_get_up_fade" default="0.6">
			The time from the lying pose to the get-up's.
		</member>
		<member name="hit_by_bodies" type="bool" setter="set_hit_by_bodies" getter="get_hit_by_bodies" default="true">
			A [RigidBody3D] or [AnimatableBody3D] that runs into the character is a hit.
		</member>
		<member name="knock_down_speed" type="float" setter="set_knock_down_speed" getter="get_knock_down_speed" default="2.0">
			The impulse for each kilogram that knocks the character down.
		</member>
		<member name="mass" type="float" setter="set_mass" getter="get_mass" default="0.0">
			In kilograms, at a scale of 1. At 0 it is derived from the mesh.
		</member>
		<member name="montages" type="FlinchMontage[]" setter="set_montages" getter="get_montages" default="[]">
			Animations to [method play] with blends, sections, a mask or root motion.
		</member>
		<member name="move_body" type="bool" setter="set_move_body" getter="get_move_body" default="true">
			If [code]false[/code], Flinch neither moves [member body] nor switches its capsule. Follow [signal root_moved] and [signal capsule_changed].
		</member>
		<member name="pivot" type="NodePath" setter="set_pivot" getter="get_pivot" default="NodePath(&quot;&quot;)">
			The node that they turn. Set it if your script turns the model, and not the body. If empty, [member body].
		</member>
		<member name="plant_feet" type="bool" setter="set_plant_feet" getter="get_plant_feet" default="false">
			While it stands or walks, its feet rest on the real ground and do not slide.
		</member>
		<member name="poise" type="float" setter="set_poise" getter="get_poise" default="1.25">
			After a stagger, light hits add up to no other for this many times its length.
		</member>
		<member name="profile" type="JSON" setter="set_profile" getter="get_profile">
			A profile from Flinch's Studio or [code]flinch init[/code]: roles, bodies, dents, montages and tuning. A property here that is not at its default replaces the profile's value.
		</member>
		<member name="settle_timeout" type="float" setter="set_settle_timeout" getter="get_settle_timeout" default="4.0">
			The longest wait for a fallen body to settle.
		</member>
		<member name="simple_bodies" type="bool" setter="set_simple_bodies" getter="get_simple_bodies" default="false">
			Falls use Flinch's own solver, which finds the level with rays. It pushes nothing, and limbs pass through each other.
		</member>
		<member name="stagger_speed" type="float" setter="set_stagger_speed" getter="get_stagger_speed" default="0.6">
			The impulse for each kilogram that starts a stagger. Speeds are for a person of ordinary size, and go with the square root of the hips' height.
		</member>
		<member name="stagger_travel" type="float" setter="set_stagger_travel" getter="get_stagger_travel" default="1.0">
			More is slower to catch itself.
		</member>
		<member name="step_time" type="float" setter="set_step_time" getter="get_step_time" default="1.0">
			Scales how long a step of a stagger takes.
		</member>
		<member name="wear_off" type="float" setter="set_wear_off" getter="get_wear_off" default="0.5">
			The time constant with which hits stop adding up.
		</member>
		<member name="wound_hold" type="float" setter="set_wound_hold" getter="get_wound_hold" default="0.6">
			How long a hand stays on a wound. 0 switches that off.
		</member>
	</members>
	<signals>
		<signal name="capsule_changed">
			<param index="0" name="enabled" type="bool" />
			<description>
				The game's capsule should not collide in a fall or a get-up. With [member move_body], a [CharacterBody3D] is taken off its layers meanwhile.
			</description>
		</signal>
		<signal name="get_up_began">
			<param index="0" name="face_up" type="bool" />
			<description>
				It starts to rise.
			</description>
		</signal>
		<signal name="get_up_blocked">
			<description>
				There is no room to stand. It goes on trying.
			</description>
		</signal>
		<signal name="grab_broke">
			<param index="0" name="bone" type="StringName" />
			<description>
				See [method grab].
			</description>
		</signal>
		<signal name="hit_taken">
			<param index="0" name="tier" type="int" enum="FlinchModifier3D.Tier" />
			<param index="1" name="bone" type="StringName" />
			<param index="2" name="point" type="Vector3" />
			<param index="3" name="direction" type="Vector3" />
			<param index="4" name="impulse" type="float" />
			<param index="5" name="by" type="Node3D" />
			<description>
				For every hit and blast. In a collision, [param by] is the body or the other [FlinchModifier3D]; otherwise it is [code]null[/code].
			</description>
		</signal>
		<signal name="impact">
			<param index="0" name="bone" type="StringName" />
			<param index="1" name="point" type="Vector3" />
			<param index="2" name="normal" type="Vector3" />
			<param index="3" name="speed" type="float" />
			<param index="4" name="impulse" type="float" />
			<param index="5" name="other" type="Node3D" />
			<description>
				A falling limb has struck something at over 1 m/s: for a sound, dust or damage. [param other] may be [code]null[/code].
			</description>
		</signal>
		<signal name="montage_blending_out">
			<param index="0" name="montage" type="StringName" />
			<description>
				It has begun to fade, uninterrupted.
			</description>
		</signal>
		<signal name="montage_finished">
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="interrupted" type="bool" />
			<description>
				Once for each play: as it completes, or at once when it is interrupted.
			</description>
		</signal>
		<signal name="montage_notify">
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="notify" type="StringName" />
			<description>
				It has passed one of its animation's markers, or a notify of the profile's.
			</description>
		</signal>
		<signal name="montage_notify_began">
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="notify" type="StringName" />
			<description>
				It has entered a notify of the profile's that has a duration.
			</description>
		</signal>
		<signal name="montage_notify_ended">
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="notify" type="StringName" />
			<description>
				It has left one, in any way.
			</description>
		</signal>
		<signal name="montage_section">
			<param index="0" name="montage" type="StringName" />
			<param index="1" name="section" type="StringName" />
			<description>
				It has entered a section.
			</description>
		</signal>
		<signal name="montage_started">
			<param index="0" name="montage" type="StringName" />
			<description>
				For every montage, get-ups too.
			</description>
		</signal>
		<signal name="movement_changed">
			<param index="0" name="enabled" type="bool" />
			<description>
				See [method can_move].
			</description>
		</signal>
		<signal name="out_of_world">
			<description>
				The body has fallen below y = -1000, and has stopped there.
			</description>
		</signal>
		<signal name="root_moved">
			<param index="0" name="offset" type="Vector3" />
			<param index="1" name="turn" type="float" />
			<description>
				In a physics tick, Flinch has moved the character by a global [param offset], and turned it by [param turn] radians about its feet. Without [member move_body], make that move.
			</description>
		</signal>
		<signal name="stagger_began">
			<description>
				It has lost its balance.
			</description>
		</signal>
		<signal name="stagger_ended">
			<description>
				It has caught itself, or falls.
			</description>
		</signal>
		<signal name="state_changed">
			<param index="0" name="state" type="int" enum="FlinchModifier3D.State" />
			<description>
				See [method get_state].
			</description>
		</signal>
	</signals>
	<constants>
		<constant name="TIER_NONE" value="0" enum="Tier">
			No reaction.
		</constant>
		<constant name="TIER_FLINCH" value="1" enum="Tier">
			It flinches, and the game keeps control.
		</constant>
		<constant name="TIER_STAGGER" value="2" enum="Tier">
			It steps until it has caught itself.
		</constant>
		<constant name="TIER_KNOCK_DOWN" value="3" enum="Tier">
			It falls.
		</constant>
		<constant name="STATE_ANIMATED" value="0" enum="State">
			On its feet.
		</constant>
		<constant name="STATE_RAGDOLL" value="1" enum="State">
			Falling, lying or dead.
		</constant>
		<constant name="STATE_GETTING_UP" value="2" enum="State">
			Rising.
		</constant>
	</constants>
</class>
