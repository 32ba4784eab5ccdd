// Package lifecycle is the engine that the Envai resources share. It implements refresh, drift
// detection, planning, at-most-once writes, import, identity, listing and state upgrades. A
// resource implements Kind, and any of the optional interfaces in hooks.go.
package lifecycle

import (
	"context"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

// Kind is one resource type. M is its model: a struct of attr.Values with tfsdk
// tags, one of them "id". O is the API's object. A kind also implements either
// Creator or CustomCreator.
//
// Its methods get the session of the object's project. If M embeds
// models.InProject, that is chosen by a project_id argument, which the engine
// adds. If the identity has a workspace_id, it is the workspace's project.
type Kind[M, O any] interface {
	Describe() Description
	// Collection returns the collection that contains the object, or will contain it.
	Collection(s *session.Session, model *M) *inventory.Collection[O]
	// Model converts an API object to a model. A null attribute means that the server has no
	// value, except for the attributes that the description lists as NotReturned.
	Model(object O) M
	// Delete sends one request. It may return a LeftBehindError.
	Delete(ctx context.Context, s *session.Session, prior *M) error
}

// Description is what the engine needs to know about a kind. Resource.Check verifies it.
type Description struct {
	TypeName string // "envai_agent"
	Noun     string // "agent", for messages
	// Schema needs a higher Version whenever it gains an attribute that is not null in existing objects.
	Schema schema.Schema

	// Identity lists the attributes that address an object. The last one is its
	// key in the collection. An import id is their values, joined by colons.
	Identity []string
	// IDPattern, if set, matches the kind's ids. An import id that does not match is treated as a
	// name.
	IDPattern *regexp.Regexp
	// Name is the attribute that holds the object's name in its collection, if it has one.
	Name string
	// NormalizeKey, if set, returns the canonical form of a key that is also the name, such as an
	// email address.
	NormalizeKey func(string) string
	// AlreadyExists, if set, replaces "the name is taken" in messages.
	AlreadyExists string
	// Label is the attribute that names an object in messages. The default is Name.
	Label string
	// RequiresReplace lists the arguments that cannot change in place.
	RequiresReplace []string
	// NotReturned lists the attributes that the API does not return. They are never refreshed, and
	// changing one sends no update.
	NotReturned []string
	// UpdatedComputed lists the computed attributes for which ModifyPlan may plan a new value.
	// Such a change makes the engine call Update.
	UpdatedComputed []string
	// InCompany marks a kind that belongs to a company and not to a project, and is managed with
	// the login. Its collection is responsible for confirming that an object was deleted.
	InCompany bool
}

// Write is what a create or an update has to send.
type Write[M, O any] struct {
	Config  *M
	Prior   *M // nil in a create
	Planned *M
	// Changed lists the arguments to send.
	Changed []string
	// Changes is a copy of Planned in which every attribute that is not in Changed is unknown. The
	// Fields methods of package models omit unknown values.
	Changes *M
	// Current is the object as it was read just before an update.
	Current O
}

// Deletion is an object that is about to be deleted.
type Deletion[M, O any] struct {
	Prior *M
	// Current is the object as it was read just before the delete.
	Current O
	// Note is what AfterCreate returned. It is "" for an imported object.
	Note string
	// Successor is what DescribeSuccessor returned, if the object is being replaced.
	Successor string
	// CreatedFirst takes the place of Successor under create_before_destroy. It lists the objects
	// of this kind that the apply has made so far, as Terraform does not say which is the successor.
	CreatedFirst []*M
	// Diagnostics takes warnings about the delete.
	Diagnostics *diag.Diagnostics
}

// LeftBehindError lets Delete or BeforeDelete remove an object from the state, with a warning,
// and leave it on the server. Its text is the reason.
type LeftBehindError string

func (e LeftBehindError) Error() string { return string(e) }
