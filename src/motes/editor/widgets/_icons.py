"""The line drawings on buttons, as the insides of 16x16 SVGs in which * is the colour."""

_EYE = '<path d="M1.5 8C4 3 12 3 14.5 8 12 13 4 13 1.5 8z"/>'
ICONS = {
    "play": '<path fill="*" d="M4.5 3v10l8.5-5z"/>',
    "pause": '<path fill="*" d="M4 3h2v10H4zM10 3h2v10h-2z"/>',
    "restart": '<path d="M3.5 3v10"/><path fill="*" d="M12.5 3.5v9L6 8z"/>',
    "back": '<path d="M10 3.5 5.5 8l4.5 4.5"/>',
    "forward": '<path d="M6 3.5 10.5 8 6 12.5"/>',
    "up": '<path d="M3.5 10 8 5.5l4.5 4.5"/>',
    "down": '<path d="M3.5 6 8 10.5 12.5 6"/>',
    "loop": '<path d="M2.5 8V7a2.5 2.5 0 0 1 2.5-2.5h8M11 2l2.5 2.5L11 7M13.5 8.5'
    'V9a2.5 2.5 0 0 1-2.5 2.5H3M5 9l-2.5 2.5L5 14"/>',
    "dice": '<rect x="2" y="2" width="12" height="12" rx="3"/>'
    '<path stroke-width="2" d="M5.3 5.3h.01M8 8h.01M10.7 10.7h.01"/>',
    "add": '<path d="M8 3v10M3 8h10"/>',
    "close": '<path d="M4 4l8 8M12 4l-8 8"/>',
    "delete": '<path d="M2.5 4.5h11M6 4V2.5h4V4M4 5l.7 8.5h6.6L12 5"/>',
    "copy": '<rect x="5.5" y="5.5" width="8" height="8" rx="1.5"/><path d="M2.5 10V4'
    'A1.5 1.5 0 0 1 4 2.5h6"/>',
    "child": '<path d="M4 2.5V8a2 2 0 0 0 2 2h7M10 7l3 3-3 3"/>',
    "shown": f'{_EYE}<circle cx="8" cy="8" r="1.5" fill="*"/>',
    "hidden": f'{_EYE}<path d="M3 14 13 2"/>',
    "solo": '<circle cx="8" cy="8" r="5.5"/><circle cx="8" cy="8" r="1.7" fill="*"/>',
    "fit": '<path d="M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10"/>',
    "grid": '<path d="M5.5 2v12M10.5 2v12M2 5.5h12M2 10.5h12"/>',
    "handles": '<circle cx="8" cy="8" r="3.5"/><path d="M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3"/>',
    "image": '<rect x="2" y="3" width="12" height="10" rx="1.5"/><path d="m2.5 11 3.5-3.5 3 3 '
    '2-2 2.5 2.5"/>',
    "gallery": '<path d="M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z"/>',
    "open": '<path d="M2 3.5h4l1.5 2H14v7.5H2z"/>',
    "save": '<path d="M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11"/>',
    "export": '<path d="M8 10V2M5 5l3-3 3 3M2.5 10v3.5h11V10"/>',
    "code": '<path d="M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5M9 3 7 13"/>',
    "undo": '<path d="M5.5 3 2.5 6l3 3M3 6h7a3.5 3.5 0 0 1 0 7H7"/>',
    "redo": '<path d="m10.5 3 3 3-3 3M13 6H6a3.5 3.5 0 0 0 0 7h3"/>',
    "more": '<path stroke-width="2.2" d="M3.5 8h.01M8 8h.01M12.5 8h.01"/>',
    "none": '<circle cx="8" cy="8" r="5"/><path d="m4.5 11.5 7-7"/>',
    "constant": '<path d="M2.5 8h11"/><circle cx="8" cy="8" r="1.5" fill="*"/>',
    "range": '<path d="M2.5 4.5v7M13.5 4.5v7M2.5 8h11"/>',
    "curve": '<path d="M2 13C9 13 7 3 14 3"/>',
    "curves": '<path d="M2 14c7 0 5-6 12-6M2 9c7 0 5-7 12-7"/>',
    "normal": '<path d="M1.5 13C6 13 5.5 3 8 3s2 10 6.5 10"/>',
    "components": '<path d="M3 2.5V13h10.5M1.5 4.5 3 2.5l1.5 2M11.5 11.5l2 1.5-2 1.5"/>',
    "mix": '<circle cx="6" cy="8" r="4"/><circle cx="10" cy="8" r="4"/>',
    "flipbook": '<path d="M2 3.5h12v9H2zM6 3.5v9M10 3.5v9"/>',
    "product": '<path d="M8 3v10M3.7 5.5l8.6 5M3.7 10.5l8.6-5"/>',
    "sum": '<path d="M12 3H4l4.5 5L4 13h8"/>',
    "paste": '<rect x="3" y="3.5" width="10" height="10.5" rx="1.5"/><path d="M6 2h4v3H6z"/>',
    "reverse": '<path d="M2.5 5h11L11 2.5M13.5 11h-11L5 13.5"/>',
    "enlarge": '<path d="M9.5 3H13v3.5M13 3 9.2 6.8M6.5 13H3V9.5M3 13l3.8-3.8"/>',
    "bring": '<path d="M1.5 8H10M7 5l3 3-3 3M8 2.5h5.5v11H8"/>',
    "power": '<path d="M8 2v6M5 4a5.2 5.2 0 1 0 6 0"/>',
    "motion": '<circle cx="11" cy="5" r="2.2" fill="*"/>'
    '<path d="M2 13.5c.5-3 2-5 4.5-6.5M6 14c.8-1.8 1.8-3 3.5-4"/>',
    "pixels": '<path fill="*" stroke="none" d="M2 10h4v4H2zM6 6h4v4H6z'
    'M10 2h4v4h-4zM10 10h4v4h-4z"/>',
    "filters": '<path d="M8 1.5c.6 4 2.5 5.9 6.5 6.5-4 .6-5.9 2.5-6.5 6.5'
    '-.6-4-2.5-5.9-6.5-6.5 4-.6 5.9-2.5 6.5-6.5z"/>',
    "gradient": '<rect x="2" y="4" width="12" height="8" rx="1.5"/>'
    '<path stroke-width="1" d="M8.5 4v8M6 4v8"/><path fill="*" d="M11 4.5h2.5v7H11z"/>',
    "motes": '<g stroke="none" fill="*"><circle cx="6" cy="10.5" r="4"/>'
    '<circle cx="12.5" cy="6" r="2.2"/><circle cx="7.5" cy="2.8" r="1.4"/></g>',
}
ICONS |= {"cycle": ICONS["loop"], "choice": ICONS["dice"]}
