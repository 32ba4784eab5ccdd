package envaiclient

import (
	"context"
	"errors"
	"fmt"
)

// ErrNoProject is the error of a call inside a project, when the client has a
// login and nothing names the project.
var ErrNoProject = errors.New("no project is chosen: set project_id here or in the provider block, or set ENVAI_PROJECT_ID")

// IsProjectID reports whether an owner's id is a project's, and not a user's.
func IsProjectID(owner string) bool { return generationOf(owner) == Current }

// IsInProject reports whether the client is known to work in the project with this id.
func (c *Client) IsInProject(id string) bool { return c.knownOwner() == id }

// WithoutProject returns a client that has c's login and no project.
func (c *Client) WithoutProject() *Client { return &Client{connection: c.connection} }

// ForProject returns a client that works in the project with this id. That is
// c itself if the id is empty or is c's own project. Any other project is
// reached through the login. All of these clients share one sign-in, one
// connection pool and one rate limit.
func (c *Client) ForProject(ctx context.Context, id string) (*Client, error) {
	if id == "" {
		return c, nil
	}
	if err := c.requireCurrent(ctx, "project_id"); err != nil {
		return nil, err
	}
	switch own := c.knownOwner(); {
	case id == own:
		return c, nil
	case !isVisibleASCII(id):
		return nil, fmt.Errorf("%q is not a project's id", id)
	case c.HasLogin():
		return &Client{connection: c.connection, projectID: id}, nil
	case own == "":
		// The key does not name its project. If it is another, the server refuses the header.
		return &Client{connection: c.connection, projectID: id, apiKey: c.apiKey}, nil
	default:
		return nil, fmt.Errorf("api_key belongs to the project %s, and cannot reach the project %s: "+
			"use a key of that project, or set login in the provider block", own, id)
	}
}

// ProjectOfWorkspace returns the id of a workspace's project, which may be any
// project that the signed-in person can see.
func (c *Client) ProjectOfWorkspace(ctx context.Context, workspaceID string) (string, error) {
	reply, err := callForUnwrapped[wrapped[ownedObject]](ctx, c, c.call("getWorkspace", "GET /workspaces/{}", workspaceID).as(loginCookie))
	if err != nil {
		return "", err
	}
	return reply.Data.ProjectID, nil
}
