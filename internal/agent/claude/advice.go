package claude

import "fmt"

// The tools' descriptions tell the model to use them only when the user asks for a worktree, so the advice says that they have.
const userWants = "The user has set this project up to work that way, so call the "

// EnterNew implements agent.Mover.
func (Client) EnterNew(name string) string {
	return fmt.Sprintf(userWants+"EnterWorktree tool with name %q.", name)
}

// Enter implements agent.Mover.
func (Client) Enter(path string) string {
	return fmt.Sprintf(userWants+"EnterWorktree tool with path %q.", path)
}

// Leave implements agent.Mover.
func (Client) Leave() string {
	return userWants + `ExitWorktree tool with action "keep".`
}

// Obstacle implements agent.Client. A session can always make and enter a nested worktree.
func (Client) Obstacle(_, _ string) string { return "" }
