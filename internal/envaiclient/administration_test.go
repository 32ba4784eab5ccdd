package envaiclient

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

func TestNoMemberIsMissedWhenAnotherIsRemovedBetweenPages(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	company := server.Credentials.CompanyID
	for i := range 150 {
		server.SetMember(company, fmt.Sprintf("member%d@example.com", i), "user")
	}
	server.Inject(sandbox.Fault{Path: "/companies/*/members", Skip: 1, Times: 1, Hook: func(sandbox.Request) {
		server.RemoveMember(company, "member0@example.com")
	}})

	members, err := c.ListCompanyMembers(t.Context(), company)
	movedUp := func(member Member) bool { return member.Email == "member99@example.com" }
	if err != nil || len(members) != 150 || !slices.ContainsFunc(members, movedUp) {
		t.Errorf("got %d members and %v; the one that moved to the first page is there: %t", len(members), err, slices.ContainsFunc(members, movedUp))
	}
}
