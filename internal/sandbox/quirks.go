package sandbox

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// Quirks switches on behaviours that the API contract does not specify. The zero value is the
// simplest reading of the contract. Each tag gives the quirk's name on the command line; "apart"
// marks those that [AllQuirks] leaves off.
type Quirks struct {
	// TrimStrings trims every string of a request, nested ones too. A system prompt is always trimmed.
	TrimStrings bool `quirk:"trim-strings"`
	// TrimUnicode widens trimming from ASCII to Unicode spaces, U+FEFF, U+200B and U+200E.
	TrimUnicode bool `quirk:"trim-unicode"`
	// EmptyStringsAsNull stores "" as null, at every depth.
	EmptyStringsAsNull bool `quirk:"empty-strings-as-null"`
	// CRLFAsLF rewrites line endings in prompts, descriptions and names.
	CRLFAsLF bool `quirk:"crlf-as-lf"`
	// EmptyObjectAsList returns empty metadata, permissions and config as [].
	EmptyObjectAsList bool `quirk:"empty-object-as-list"`
	// NestedEmptyObjectAsList does so at every depth of free-form JSON.
	NestedEmptyObjectAsList bool `quirk:"nested-empty-object-as-list"`
	// NumberedObjectAsList returns a nested object keyed "0", "1", … as a list.
	NumberedObjectAsList bool `quirk:"numbered-object-as-list"`
	// ReorderKeys sorts the keys of free-form JSON as PostgreSQL's jsonb does.
	ReorderKeys bool `quirk:"reorder-keys"`
	// ShortenNumbers returns 1.0 as 1 and 0.50 as 0.5.
	ShortenNumbers bool `quirk:"shorten-numbers"`
	// ShuffleToolLists returns an agent's tools in a new order each time.
	ShuffleToolLists bool `quirk:"shuffle-tool-lists"`
	// ShuffleLists does so for every list whose order the contract does not give.
	ShuffleLists bool `quirk:"shuffle-lists"`
	// LowerCaseIDs mints ids in lower case.
	LowerCaseIDs bool `quirk:"lower-case-ids"`
	// OffsetTimestamps ends times in +00:00 rather than .000000Z.
	OffsetTimestamps bool `quirk:"offset-timestamps"`
	// TokenWithoutDot joins a token's ULID and JWT with nothing between.
	TokenWithoutDot bool `quirk:"token-without-dot"`
	// ForeignForbidden answers 403, not 404, for another owner's object, where the contract allows either.
	ForeignForbidden bool `quirk:"foreign-forbidden"`
	// DeadKeysUnlisted leaves revoked and expired keys out of the list.
	DeadKeysUnlisted bool `quirk:"dead-keys-unlisted"`
	// RevokeTwiceNotFound answers 404 to revoking a revoked key.
	RevokeTwiceNotFound bool `quirk:"revoke-twice-not-found"`
	// MissingMethodNotFound answers 404 not_found, not 405, to a method that the generation lacks.
	MissingMethodNotFound bool `quirk:"missing-method-not-found"`
	// NullEntries lists an empty directory's entries as null.
	NullEntries bool `quirk:"null-entries"`
	// MemberPositionGaps does not renumber a team after a member's agent is deleted.
	MemberPositionGaps bool `quirk:"member-position-gaps"`
	// SubagentMembersOnly refuses a primary agent as a team member.
	SubagentMembersOnly bool `quirk:"subagent-members-only"`
	// ChatCleanupBlocksTeam keeps a deleted chat blocking its team's deletion for a short time.
	ChatCleanupBlocksTeam bool `quirk:"chat-cleanup-blocks-team"`
	// LateFirstPing delays a stream's first ping for a short time.
	LateFirstPing bool `quirk:"late-first-ping"`
	// SlowCancel keeps a cancelled turn running for a short time.
	SlowCancel bool `quirk:"slow-cancel"`
	// ClientToolsBracketed puts agent.tool.start and agent.tool.complete around client tools too.
	ClientToolsBracketed bool `quirk:"client-tools-bracketed"`
	// EmptyArgsOmitted leaves args out of the events of a tool call that has none.
	EmptyArgsOmitted bool `quirk:"empty-args-omitted"`
	// SlowAttachments keeps an uploaded attachment from being ready until it has been read again.
	SlowAttachments bool `quirk:"slow-attachments"`
	// TurnModelIgnored makes the older API ignore a message's model instead of refusing it.
	TurnModelIgnored bool `quirk:"turn-model-ignored"`
	// TrimFileContent trims both ends of a workspace file.
	TrimFileContent bool `quirk:"trim-file-content"`
	// MemoryFilePresent starts each workspace with a /MEMORY.md.
	MemoryFilePresent bool `quirk:"memory-file-present"`
	// DescriptorLeadingSlash keeps the leading slash in a file's returned path.
	DescriptorLeadingSlash bool `quirk:"descriptor-leading-slash"`
	// EmptiedParentsRemain keeps a directory after its last file is deleted.
	EmptiedParentsRemain bool `quirk:"emptied-parents-remain"`
	// InvalidPathType refuses a bad path as invalid_path, not validation_error.
	InvalidPathType bool `quirk:"invalid-path-type"`
	// WithdrawTwiceConflict answers 409 to withdrawing a withdrawn source.
	WithdrawTwiceConflict bool `quirk:"withdraw-twice-conflict"`
	// TombstonesExpire answers 404 for a source that an outbox run has deleted.
	TombstonesExpire bool `quirk:"tombstones-expire"`
	// IdleDaysOmitted leaves days with no turns out of the usage report.
	IdleDaysOmitted bool `quirk:"idle-days-omitted"`
	// MissingProjectHeaderInvalid answers 422, not 403, to a signed-in request that names no project.
	MissingProjectHeaderInvalid bool `quirk:"missing-project-header-invalid"`
	// CSRFCheckedFirst answers 419, not 401, to a write whose session has ended.
	CSRFCheckedFirst bool `quirk:"csrf-checked-first"`
	// CompanyRoleNull returns null for the caller's role in a company.
	CompanyRoleNull bool `quirk:"company-role-null"`
	// OmittedDescriptionCleared clears a project's description when an update leaves it out.
	OmittedDescriptionCleared bool `quirk:"omitted-description-cleared"`
	// AssignStrangerConflict answers 409, not 404, to assigning somebody who is not in the company.
	AssignStrangerConflict bool `quirk:"assign-stranger-conflict"`
	// AssignTwiceConflict answers 409 to assigning somebody who is assigned.
	AssignTwiceConflict bool `quirk:"assign-twice-conflict"`
	// UnassignTwiceNotFound answers 404 to unassigning somebody who is not assigned.
	UnassignTwiceNotFound bool `quirk:"unassign-twice-not-found"`
	// ExpiredInvitationsPending leaves the status of an expired invitation at pending.
	ExpiredInvitationsPending bool `quirk:"expired-invitations-pending"`
	// RepeatedInvitationsAllowed invites a member, or somebody who is already invited, instead of answering 409.
	RepeatedInvitationsAllowed bool `quirk:"repeated-invitations-allowed"`
	// PaddedAmounts returns a cap of "50" as "50.000000000000".
	PaddedAmounts bool `quirk:"padded-amounts"`
	// AnchorsInUTC returns the anchor of a cap's reset in UTC, whatever offset was sent.
	AnchorsInUTC bool `quirk:"anchors-in-utc"`
	// CapChangeStartsPeriod starts a new period when a cap is lifted or its reset changes.
	CapChangeStartsPeriod bool `quirk:"cap-change-starts-period"`
	// RevokedKeyCapNotFound answers 404 for the cap of a revoked key.
	RevokedKeyCapNotFound bool `quirk:"revoked-key-cap-not-found"`
	// NewKeyCapRefusalInvalid answers 422, not 402 or 403, when it refuses a new key's cap.
	NewKeyCapRefusalInvalid bool `quirk:"new-key-cap-refusal-invalid"`

	// CaseInsensitiveNames takes "Writer" and "writer" for the same name.
	CaseInsensitiveNames bool `quirk:"case-insensitive-names,apart"`
	// OlderGateway gives the current API a gateway with no attachments and no classify-choice,
	// which ignores a message's model, strict_model and Idempotency-Key.
	OlderGateway bool `quirk:"older-gateway,apart"`
	// NewerGateway gives the older API (without projects) all the features that the current one
	// lists: attachments, the Idempotency-Key header, strict_model and original wiki sources.
	NewerGateway bool `quirk:"newer-gateway,apart"`
	// ConfigDefaultsAdded adds "top_p": null to an agent's config that lacks the key.
	ConfigDefaultsAdded bool `quirk:"config-defaults-added,apart"`
	// UnknownConfigDropped keeps only temperature, top_p and timeout_seconds of an agent's config.
	UnknownConfigDropped bool `quirk:"unknown-config-dropped,apart"`
	// MemberDeleteBlocked refuses to delete a member, rather than dropping it from its teams.
	MemberDeleteBlocked bool `quirk:"member-delete-blocked,apart"`
	// ToolDeleteBlocked refuses to delete a tool that an agent names.
	ToolDeleteBlocked bool `quirk:"tool-delete-blocked,apart"`
	// UnknownToolsRefused refuses an agent that names a tool that does not exist.
	UnknownToolsRefused bool `quirk:"unknown-tools-refused,apart"`
	// ModeChangeBlocked refuses to change the mode of an agent that is in a team.
	ModeChangeBlocked bool `quirk:"mode-change-blocked,apart"`
	// FinalNewlineCountsAsLine refuses a file of 1,000 lines that ends in a newline.
	FinalNewlineCountsAsLine bool `quirk:"final-newline-counts-as-line,apart"`
	// MemoryFileUndeletable refuses to delete /MEMORY.md.
	MemoryFileUndeletable bool `quirk:"memory-file-undeletable,apart"`
	// WikiReadOnly refuses writes anywhere under /wiki, not only in its managed directories.
	WikiReadOnly bool `quirk:"wiki-read-only,apart"`
	// SkillLimitInBytes counts a skill's 65,535 in bytes, not characters.
	SkillLimitInBytes bool `quirk:"skill-limit-in-bytes,apart"`
	// PendingSourcesUnlisted lists a source in wiki_sources only once it is indexed.
	PendingSourcesUnlisted bool `quirk:"pending-sources-unlisted,apart"`
	// BillingDisabled answers 402 to every call about a cap, as a server does until its operator switches billing on.
	BillingDisabled bool `quirk:"billing-disabled,apart"`
	// NewKeyCapIgnored makes a key without the cap that it asks for, when billing is disabled.
	NewKeyCapIgnored bool `quirk:"new-key-cap-ignored,apart"`
	// KeyCapAboveProjectRefused refuses a cap on a key that is higher than its project's cap.
	KeyCapAboveProjectRefused bool `quirk:"key-cap-above-project-refused,apart"`
	// AssignAdminConflict answers 409 to assigning an admin to a project.
	AssignAdminConflict bool `quirk:"assign-admin-conflict,apart"`
	// UsersEditProjects lets an assigned user rename and delete a project.
	UsersEditProjects bool `quirk:"users-edit-projects,apart"`
	// BusyProjectsDeleted deletes a project that has a running turn or an active cron, instead of answering 409.
	BusyProjectsDeleted bool `quirk:"busy-projects-deleted,apart"`
	// OrphanedInvitationsRevoked lists an invitation as revoked, not pending, once its inviter is no longer an admin.
	OrphanedInvitationsRevoked bool `quirk:"orphaned-invitations-revoked,apart"`
	// MemberEmailsNull returns null for the name and address of every member.
	MemberEmailsNull bool `quirk:"member-emails-null,apart"`
}

// quirkDelay is the length of the delays that timing quirks add.
const quirkDelay = 200 * time.Millisecond

// AllQuirks turns on every quirk that a correct client handles without an error. It leaves off
// those that refuse a valid request or hide an object.
func AllQuirks() Quirks {
	var quirks Quirks
	for _, s := range quirks.switches() {
		*s.on = !s.apart
	}
	return quirks
}

// QuirkNames lists the names that [Quirks.Enable] takes, besides "all".
func QuirkNames() []string {
	var names []string
	for _, s := range new(Quirks).switches() {
		names = append(names, s.name)
	}
	return names
}

// Enable turns on the named quirk, or those of [AllQuirks] for "all".
func (q *Quirks) Enable(name string) error {
	found := false
	for _, s := range q.switches() {
		if s.name == name || name == "all" && !s.apart {
			*s.on, found = true, true
		}
	}
	if !found {
		return fmt.Errorf("no quirk is named %q", name)
	}
	return nil
}

type quirkSwitch struct {
	name  string
	apart bool
	on    *bool
}

func (q *Quirks) switches() []quirkSwitch {
	var switches []quirkSwitch
	for field, value := range reflect.ValueOf(q).Elem().Fields() {
		name, apart := strings.CutSuffix(field.Tag.Get("quirk"), ",apart")
		switches = append(switches, quirkSwitch{name, apart, value.Addr().Interface().(*bool)})
	}
	return switches
}
