"""Play in the window: coming from the lab and going back, the keys, and the whole screen."""

import math
import time
from functools import cached_property

from pygame import Rect, Vector2

from game.panels.top_bar import draw_play_bar
from game.panels.workspace import Workspace
from game.play.controls import Controls
from game.play.pictures.motion import Pose, draw_character
from game.play.screens.level import draw_level
from game.play.screens.level_map import LevelMap
from game.play.state.campaign import Campaign
from game.play.state.walk import PACE, Walk
from game.state.worker import COMPILING
from game.ui.canvas import cut
from game.ui.input import Action
from game.ui.keyboard import HeldKey
from game.ui.theme import mix

_PATIENCE, _COMPILING_FROM = 0.3, 2.0  # seconds of loading
_ROOMY, _MOST_ZOOM = (1120, 640), 1.25  # with more points than these, all is drawn larger


class Play:
    """The lab is only paused meanwhile: nothing in it is opened, closed or changed."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._ui, self._window = space, space.ui, space.window
        self.campaign = Campaign(space.window.worker.reply)
        self.controls = Controls(space, self.campaign, self._leave)
        self.held_key = HeldKey(after=0.22, every=PACE)
        self._lab_was_running = False

    @cached_property
    def _map(self) -> LevelMap:
        return LevelMap(self._ui, self.campaign, self.controls)

    def action_for(self, key: str) -> Action | None:
        if not (action := self.controls.for_key(key)):
            return None

        def act() -> None:
            action()
            walk = self.campaign.sitting
            if isinstance(walk, Walk) and (walk.was_halted or walk.result):
                self.held_key.forget()  # or it would bump on, or set out on the next trip

        return act

    def draw(self) -> None:
        ui, window, campaign = self._ui, self._window, self.campaign
        self._follow()
        ui.begin()
        room = ui.surface.get_rect()
        if not window.screen.presenting:
            draw_play_bar(ui, ui.take(room, "top", 46), self.controls.__getitem__)
        ui.fill(room, ui.theme.backdrop)
        spare = min(room.width / ui.px(_ROOMY[0]), room.height / ui.px(_ROOMY[1]))
        with ui.zoomed(min(max(spare, 1), _MOST_ZOOM)):
            if campaign.sitting:
                is_moving = draw_level(ui, campaign, campaign.sitting, self.controls, room.copy())
            else:
                is_moving = self._map.draw(room.copy())
        is_passing = self._draw_notice(ui.inset(room, 12))
        window.screen.redraw = is_moving or is_passing
        window.screen.boards, window.spot = [], None
        if window.dialog:
            window.dialog(ui)
        ui.tooltip()

    def _follow(self) -> None:
        screen = self._window.screen
        if self._window.worker.playing:
            self._lab_was_running = True
            self._window.playback.play(False)
        if screen.level_asked:
            asked, screen.level_asked = screen.level_asked, None
            self.campaign.open(*asked)
        if isinstance(self.campaign.sitting, Walk):
            self.campaign.sitting.tick()

    def _leave(self) -> None:
        self._window.screen.in_play = False
        self.held_key.forget()
        self._window.playback.play(self._lab_was_running)
        self._lab_was_running = False

    def _draw_notice(self, room: Rect) -> bool:
        """Return whether time will change it."""
        ui, campaign, now = self._ui, self.campaign, time.monotonic()
        notice = campaign.messages.expire(now)
        text = notice.text if notice else ""
        if (waited := now - campaign.loading_since) > _PATIENCE:
            self._draw_waiting(room, COMPILING if waited > _COMPILING_FROM else "Getting ready")
        if text:
            width = min(ui.width(text) + ui.px(32), room.width, ui.px(620))
            box = cut(room, "bottom", ui.height(text, width - ui.px(28)) + 2 * ui.px(10))
            box = Rect(0, box.y, width, box.height).move_to(centerx=box.centerx)
            tint = ui.theme.bad if notice and notice.is_trouble else ui.theme.accent
            ui.zone("notice", box, click=campaign.messages.dismiss)
            ui.box(box, mix(ui.theme.panel, tint, 0.15), 10, tint)
            ui.paragraph(text, box.inflate(-ui.px(28), -2 * ui.px(10)))
        return bool(campaign.loading or (notice and not notice.is_trouble))

    def _draw_waiting(self, room: Rect, text: str) -> None:
        ui = self._ui
        box = Rect(0, 0, min(ui.width(text) + ui.px(60), room.width), ui.px(110))
        box.center = room.center
        ui.box(box, ui.theme.panel, 14, ui.theme.accent)
        ui.text(text, ui.take(box, "bottom", 44), align="centre")
        hop = abs(math.sin(5 * time.monotonic())) * ui.px(14)
        at = Vector2(box.centerx, box.bottom - ui.px(18) - hop)
        draw_character(ui, Pose(at), ui.px(36), ui.theme.portal, None)
