package rewrite

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"terraform-provider-envai/internal/rules"
)

// A node is a value in a source text, of any syntax.
type node struct {
	start, end int
	// value is decoded JSON.
	value any
	// items are the members of an object or the elements of a list. They are
	// nil for any node that can only be replaced as a whole.
	items []item
	// block is true of a YAML mapping or sequence that has no brackets.
	block bool
	// frozen is set when the node must not be replaced or removed, and says why.
	frozen error
}

// An item is a node with what introduces it: a key, or YAML's dash.
type item struct {
	key   string
	start int
	node  *node
}

// A syntax writes new values.
type syntax interface {
	// replace returns the new text of an item, or of the root if parent is nil.
	replace(parent *node, old item, value any) (string, error)
	// newItem returns the text of an item to add to parent, whose items have
	// the given indentation. The key is nil in a list.
	newItem(parent *node, key *string, value any, indent string) string
}

// patcher rewrites the parts of a source text whose values have to change.
type patcher struct {
	source string
	syntax syntax
	// trailingComma allows a comma after the last item.
	trailingComma bool
}

// A piece is an item of a rewritten container.
type piece struct {
	// old is its index among the old items, or -1 for a new item.
	old  int
	text string
	// moved is true of an old item in a new place.
	moved bool
}

// patch returns the text of an item, changed to have the wanted value.
func (p patcher) patch(parent *node, old item, want any) (string, error) {
	n := old.node
	if rules.SameJSON(n.value, want) {
		return p.source[old.start:n.end], nil
	}
	var pieces []piece
	var err error
	object, _ := want.(map[string]any)
	list, _ := want.([]any)
	switch _, wasObject := n.value.(map[string]any); {
	case len(n.items) > 0 && wasObject && len(object) > 0:
		pieces, err = p.patchObject(n, object)
	case len(n.items) > 0 && !wasObject && len(list) > 0:
		pieces, err = p.patchList(n, list)
	default:
		if err := n.frozenPart(); err != nil {
			return "", err
		}
		return p.syntax.replace(parent, old, want)
	}
	if err != nil {
		return "", err
	}
	return p.source[old.start:n.start] + p.layOut(n, pieces), nil
}

func (n *node) frozenPart() error {
	for _, child := range n.items {
		if err := child.node.frozenPart(); err != nil {
			return err
		}
	}
	return n.frozen
}

func (p patcher) patchObject(n *node, want map[string]any) ([]piece, error) {
	var pieces []piece
	old := n.value.(map[string]any)
	for i, member := range n.items {
		value, kept := want[member.key]
		if !kept {
			if err := member.node.frozenPart(); err != nil {
				return nil, err
			}
			continue
		}
		if rules.SameJSON(old[member.key], value) {
			value = member.node.value // of a repeated key, only the last one counts
		}
		text, err := p.patch(n, member, value)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece{old: i, text: text})
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if _, exists := old[key]; !exists {
			pieces = append(pieces, piece{old: -1, text: p.syntax.newItem(n, &key, want[key], p.itemIndent(n))})
		}
	}
	return pieces, nil
}

func (p patcher) patchList(n *node, want []any) ([]piece, error) {
	old := n.value.([]any)
	oldKeys, wantKeys := mapSlice(old, identity), mapSlice(want, identity)
	oldByKey, wanted := map[string]int{}, map[string]bool{}
	for i, key := range oldKeys {
		oldByKey[key] = i
	}
	for _, key := range wantKeys {
		wanted[key] = true
	}

	var pieces []piece
	next := 0
	for _, diff := range append(lcs.DiffLines(oldKeys, wantKeys), lcs.Diff{Start: len(old), End: len(old), ReplStart: len(want), ReplEnd: len(want)}) {
		for ; next < diff.Start; next++ {
			pieces = append(pieces, piece{old: next})
		}
		for _, key := range wantKeys[diff.ReplStart:diff.ReplEnd] {
			if i, ok := oldByKey[key]; ok {
				pieces = append(pieces, piece{old: i, moved: true})
				continue
			}
			for next < diff.End && wanted[oldKeys[next]] {
				next++
			}
			// A new value is taken as an edit of the one in its place, unless that is another member.
			if next == diff.End || agentOf(old[next]) != nil {
				pieces = append(pieces, piece{old: -1})
				continue
			}
			pieces = append(pieces, piece{old: next})
			next++
		}
		for ; next < diff.End; next++ {
			if err := n.items[next].node.frozenPart(); err != nil && !wanted[oldKeys[next]] {
				return nil, err
			}
		}
	}
	for i, piece := range pieces {
		var err error
		if piece.old < 0 {
			pieces[i].text = p.syntax.newItem(n, nil, want[i], p.itemIndent(n))
		} else if pieces[i].text, err = p.patch(n, n.items[piece.old], want[i]); err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

// identity tells the elements of a list apart. A team's member is the same one
// for as long as it has the same agent, so its comments stay with it.
func identity(element any) string {
	if agent := agentOf(element); agent != nil {
		return "member " + fingerprint(agent)
	}
	return fingerprint(element)
}

func agentOf(element any) any {
	object, _ := element.(map[string]any)
	return object["agent_id"]
}

func fingerprint(value any) string {
	encoded, _ := json.Marshal(value) // it is decoded JSON
	return string(encoded)
}

// itemIndent is the indentation for a new item of a container.
func (p patcher) itemIndent(n *node) string {
	first := n.items[0].start
	if n.block { // the first item may follow a dash
		return strings.Repeat(" ", first-lineStart(p.source, first))
	}
	return indentAt(p.source, first)
}
