package claude

import "fmt"

// The tools' descriptions tell the model to use them only when the user asks for a worktree, so the advice says that they have.
const userWants = "The user has set this project up to work that way, so call the "

// EnterNew implements agent.Advice.
func (Client) EnterNew(name string) string {
	return fmt.Sprintf(userWants+"EnterWorktree tool with name %q.", name)
}

// Enter implements agent.Advice.
func (Client) Enter(path string) string {
	return fmt.Sprintf(userWants+"EnterWorktree tool with path %q.", path)
}

// Leave implements agent.Advice.
func (Client) Leave() string {
	return userWants + `ExitWorktree tool with action "keep".`
}
