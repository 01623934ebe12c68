from game.boards.board import SEEN_WALL


def test_a_wall_is_shown_by_a_bump_and_not_by_a_move_that_slipped_past_it(window, tmp_path):
    maze = "..G\\n...\\nS#.\\n..."
    text = f'agents = ["human"]\n[world]\nmaze = "{maze}"\nslip = 1'
    (tmp_path / "ice.toml").write_text(text, "utf-8")
    lab = window(tmp_path / "ice.toml")

    def walls_shown_after(*keys):
        lab.key(*keys)
        lab.settle()
        return int((lab.window.screen.boards[0]._fills == SEEN_WALL).sum())

    assert walls_shown_after("→") == 0
    assert lab.window.lane.step.slipped and lab.window.lane.state in (3, 9)
    lab.window.editor.change(slip=0)
    assert walls_shown_after("↓" if lab.window.lane.state == 3 else "↑") == 0
    assert walls_shown_after("→") == 1
