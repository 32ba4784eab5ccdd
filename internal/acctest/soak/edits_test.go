package soak

import (
	"fmt"
	"slices"
)

const (
	primary  = "primary"
	subagent = "subagent"
)

func (c *configuration) kinds() []kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return k == skill && !c.current })
}

// populate adds a block of every type, and a few more.
func (c *configuration) populate(d dice) {
	for _, k := range c.kinds() {
		c.add(d, k)
		for k == agent && len(c.choices(agent, "")) < 5 || d.oneIn(3) {
			c.add(d, k)
		}
	}
}

// edit makes the changes of one commit.
func (c *configuration) edit(d dice) {
	for range 5 + d.IntN(6) {
		if len(c.managed()) < len(kinds) || d.oneIn(4) {
			c.add(d, pick(d, c.kinds()...))
			continue
		}
		switch b := pick(d, c.managed()...); d.IntN(4) {
		case 0:
			c.logf("  rename %s", b.address())
			b.name = c.newName()
		case 1:
			c.logf("  rewrite %s", b.address())
			c.rewrite(d, b)
		case 2:
			c.logf("  rewire %s", b.address())
			c.rewire(d, b)
		case 3:
			c.remove(d, b)
		}
	}
}

func (c *configuration) add(d dice, k kind) {
	b := &block{kind: k, label: c.newName(), name: c.newName()}
	if k == agent {
		b.mode = pick(d, primary, subagent, subagent)
	}
	c.rewrite(d, b)
	c.rewire(d, b)
	c.blocks = append(c.blocks, b)
	c.logf("  add %s, named %s", b.address(), b.name)
}

// remove takes a block out, and in the same commit every reference to it.
func (c *configuration) remove(d dice, gone *block) {
	c.logf("  remove %s", gone.address())
	isGone := func(b *block) bool { return b == gone }
	c.blocks = slices.DeleteFunc(c.blocks, isGone)
	for _, b := range c.managed() {
		b.uses = slices.DeleteFunc(b.uses, isGone)
		switch {
		case b.workspace != gone && b.owner != gone:
		case d.oneIn(2):
			c.remove(d, b)
		default:
			c.rewire(d, b)
		}
	}
}

func (c *configuration) rewrite(d dice, b *block) {
	b.text, b.note = newText(d), pick(d, "", newText(d))
	if b.kind == file && c.withInitialContent {
		b.initial = d.oneIn(2)
	}
}

func (c *configuration) rewire(d dice, b *block) {
	some := func(blocks []*block) []*block {
		d.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		return blocks[:d.IntN(len(blocks)+1)]
	}
	switch b.kind {
	case agent:
		b.uses = some(c.choices(tool, ""))
	case team:
		b.owner, b.uses = pick(d, c.choices(agent, primary)...), some(c.choices(agent, subagent))
	case file:
		b.workspace, b.memory = pick(d, c.choices(workspace, "")...), false
		if c.withMemory && !b.workspace.hasHadMemory && d.oneIn(2) {
			b.memory, b.workspace.hasHadMemory = true, true
		}
	case wiki:
		b.workspace = pick(d, c.choices(workspace, "")...)
	case chat:
		b.workspace, b.owner = pick(d, c.choices(workspace, "")...), pick(d, c.choices(team, "")...)
	}
}

// choices lists the blocks and stand-ins of a type, and of a mode if one is given.
func (c *configuration) choices(k kind, mode string) []*block {
	return slices.DeleteFunc(slices.Clone(c.blocks), func(b *block) bool { return b.kind != k || mode != "" && b.mode != mode })
}

// newName is never given twice, and is no part of another name.
func (c *configuration) newName() string {
	c.serial++
	return fmt.Sprintf("n%03d", c.serial)
}

// newText comes in the shapes that servers tidy.
func newText(d dice) string {
	return fmt.Sprintf(pick(d, "Text %d.", "Text %d.\n", "  Café %d, <b>\"quoted\"</b> ", "Line %d.\r\nAnother.\r\n"), d.Uint32())
}
