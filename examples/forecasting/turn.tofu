# OpenTofu has no actions. It reads this file in place of turn.tf.
