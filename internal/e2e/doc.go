// Package e2e tests ccx from the outside: through the built binary, real git and the real client.
package e2e
