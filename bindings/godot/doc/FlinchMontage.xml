<?xml version="1.0" encoding="UTF-8" ?>
<class name="FlinchMontage" inherits="Resource">
	<brief_description>
		An [Animation], as a one-off action for a [FlinchModifier3D].
	</brief_description>
	<description>
		Add it to [member FlinchModifier3D.montages], and [method FlinchModifier3D.play] it by name. It plays over the skeleton's own animation.
		Each of the animation's markers gives [signal FlinchModifier3D.montage_notify], and starts a section of its name. Any before the first is called [code]default[/code]. Only the tracks that move bones are played.
	</description>
	<members>
		<member name="additive" type="bool" setter="set_additive" getter="get_additive" default="false">
			It adds how the animation differs from its first frame.
		</member>
		<member name="animation" type="Animation" setter="set_animation" getter="get_animation">
			Its tracks are matched to bones by name.
		</member>
		<member name="blend_in" type="float" setter="set_blend_in" getter="get_blend_in" default="0.25">
			The seconds that it takes to fade in.
		</member>
		<member name="blend_out" type="float" setter="set_blend_out" getter="get_blend_out" default="0.25">
			The seconds that it takes to fade out. The fade ends with the animation.
		</member>
		<member name="from_bone" type="StringName" setter="set_from_bone" getter="get_from_bone" default="&amp;&quot;&quot;">
			It moves only this bone or role, and those below it. Montages interrupt each other only if they have the same [member from_bone] and [member additive].
		</member>
		<member name="hold_last_pose" type="bool" setter="set_hold_last_pose" getter="get_hold_last_pose" default="false">
			It holds its last pose until it is stopped.
		</member>
		<member name="name" type="StringName" setter="set_name" getter="get_name" default="&amp;&quot;&quot;">
			What it is played by.
		</member>
		<member name="root_motion" type="bool" setter="set_root_motion" getter="get_root_motion" default="false">
			The level travel of the highest bone that it moves is taken out of the pose, and moves [member FlinchModifier3D.body].
		</member>
		<member name="root_turns" type="bool" setter="set_root_turns" getter="get_root_turns" default="true">
			Root motion takes that bone's turn too.
		</member>
	</members>
</class>
