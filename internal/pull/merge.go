package pull

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfplan"
)

// mergeValues merges two normalised values that both started from base. It is not ok if their edits overlap.
func mergeValues(kind tfplan.Kind, base, ours, theirs any) (merged any, ok bool) {
	switch {
	case rules.SameJSON(base, ours) || rules.SameJSON(ours, theirs):
		return theirs, true
	case rules.SameJSON(base, theirs):
		return ours, true
	}
	switch kind {
	case tfplan.Prose, tfplan.FileText:
		return mergeAs(base, ours, theirs, mergeText)
	case tfplan.JSON:
		return mergeAs(base, ours, theirs, mergeObjects)
	case tfplan.ToolNames:
		return mergeAs(base, ours, theirs, mergeSets)
	case tfplan.Members:
		return mergeAs(base, ours, theirs, mergeMembers)
	}
	return nil, false
}

func mergeAs[T any](base, ours, theirs any, merge func(base, ours, theirs T) (T, bool)) (any, bool) {
	typedBase, baseOK := base.(T)
	typedOurs, oursOK := ours.(T)
	typedTheirs, theirsOK := theirs.(T)
	if !baseOK || !oursOK || !theirsOK {
		return nil, false
	}
	return merge(typedBase, typedOurs, typedTheirs)
}

// absent is the value of a key that an object lacks. It differs from null.
type absent struct{}

// mergeObjects merges key by key, at every depth.
func mergeObjects(base, ours, theirs map[string]any) (map[string]any, bool) {
	merged := map[string]any{}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs)) {
		if _, done := merged[key]; done {
			continue
		}
		get := func(object map[string]any) any {
			if value, ok := object[key]; ok {
				return value
			}
			return absent{}
		}
		value, ok := mergeValues(tfplan.JSON, get(base), get(ours), get(theirs))
		if !ok {
			return nil, false
		}
		if _, removed := value.(absent); !removed {
			merged[key] = value
		}
	}
	return merged, true
}

// mergeSets keeps the additions and removals of both sides. The result is sorted, as a plan's sets are.
func mergeSets(base, ours, theirs []any) ([]any, bool) {
	merged := slices.DeleteFunc(slices.Concat([]any{}, ours, theirs), func(name any) bool {
		return slices.Contains(base, name) && (!slices.Contains(ours, name) || !slices.Contains(theirs, name))
	})
	slices.SortFunc(merged, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	return slices.Compact(merged), true
}

// mergeMembers merges a team's members by their agents, and their order apart from that.
func mergeMembers(base, ours, theirs []any) ([]any, bool) {
	baseIDs, baseMembers := byAgent(base)
	ourIDs, ourMembers := byAgent(ours)
	theirIDs, theirMembers := byAgent(theirs)
	members, ok := mergeObjects(baseMembers, ourMembers, theirMembers)

	order, other := ourIDs, theirIDs
	if !sameOrder(theirIDs, baseIDs) && !sameOrder(theirIDs, ourIDs) {
		order, other, ok = theirIDs, ourIDs, ok && sameOrder(ourIDs, baseIDs)
	}
	// A member that only the other side has goes after the one that it follows there.
	for i, id := range other {
		switch {
		case slices.Contains(order, id):
		case i == 0:
			order = slices.Insert(order, 0, id)
		default:
			order = slices.Insert(order, slices.Index(order, other[i-1])+1, id)
		}
	}
	merged := []any{}
	for _, id := range order {
		if member, kept := members[id]; kept {
			merged = append(merged, member)
		}
	}
	return merged, ok
}

func byAgent(members []any) (ids []string, byID map[string]any) {
	byID = map[string]any{}
	for _, member := range members {
		id, _ := member.(map[string]any)["agent_id"].(string)
		ids, byID[id] = append(ids, id), member
	}
	return ids, byID
}

// sameOrder compares the order of the ids that both lists have.
func sameOrder(a, b []string) bool {
	shared := func(ids, other []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !slices.Contains(other, id) })
	}
	return slices.Equal(shared(a, b), shared(b, a))
}
