package inventory

import (
	"reflect"
	"testing"
	"time"

	"terraform-provider-envai/internal/envaiclient"
)

func TestMergeMembers(t *testing.T) {
	const email = "ada@example.com"
	now := time.Now()
	invitation := func(id, status string, change ...func(*envaiclient.Invitation)) envaiclient.Invitation {
		made := envaiclient.Invitation{ID: id, Email: "Ada@Example.com", Role: "user", Status: status, InvitedByUserID: "usr_admin"}
		for _, apply := range change {
			apply(&made)
		}
		return made
	}
	pastDate := func(i *envaiclient.Invitation) { i.ExpiresAt = &now }
	byStranger := func(i *envaiclient.Invitation) { i.InvitedByUserID = "usr_gone" }
	acceptedByAda := func(i *envaiclient.Invitation) { i.AcceptedUserID = "usr_ada" }
	type invitations = []envaiclient.Invitation

	for name, row := range map[string]struct {
		member      envaiclient.Member
		invitations invitations
		want        CompanyMember // zero if she is not listed
	}{
		"invited":               {invitations: invitations{invitation("1", "pending")}, want: CompanyMember{Role: "user", pendingInvitations: []string{"1"}}},
		"revoked":               {invitations: invitations{invitation("1", "revoked")}},
		"expired by status":     {invitations: invitations{invitation("1", "expired")}, want: CompanyMember{expired: true}},
		"expired by date":       {invitations: invitations{invitation("1", "pending", pastDate)}, want: CompanyMember{expired: true, pendingInvitations: []string{"1"}}},
		"joined later and left": {invitations: invitations{invitation("2", "accepted"), invitation("1", "expired")}},
		"an older one works": {
			invitations: invitations{invitation("1", "pending"), invitation("2", "revoked")},
			want:        CompanyMember{Role: "user", pendingInvitations: []string{"1"}},
		},
		"inviter is no admin": {
			invitations: invitations{invitation("1", "pending", byStranger)},
			want:        CompanyMember{Role: "user", DoubtfulInviter: "usr_gone", pendingInvitations: []string{"1"}},
		},
		"member and invited": {
			member: envaiclient.Member{UserID: "usr_ada", Email: email, Role: "admin"}, invitations: invitations{invitation("1", "pending")},
			want: CompanyMember{Role: "admin", UserID: "usr_ada", pendingInvitations: []string{"1"}},
		},
		"member without an address": {
			member: envaiclient.Member{UserID: "usr_ada", Role: "admin"}, invitations: invitations{invitation("1", "accepted", acceptedByAda)},
			want: CompanyMember{Role: "admin", UserID: "usr_ada"},
		},
	} {
		members := []envaiclient.Member{{UserID: "usr_admin", Email: "admin@example.com", Role: "admin"}}
		if row.member.UserID != "" {
			members = append(members, row.member)
		}
		var got CompanyMember
		for _, person := range mergeMembers("", members, row.invitations, now) {
			if person.Email == email {
				got, got.Email = person, ""
			}
		}
		if !reflect.DeepEqual(got, row.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, row.want)
		}
	}
}
