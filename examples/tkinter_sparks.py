"""Sparks that follow the mouse in tkinter."""

import time
import tkinter

from PIL import Image, ImageTk

import motes

root = tkinter.Tk()
world = motes.World()
sparks = world.play(motes.preset("sparks"), at=(400, 250))
canvas = motes.Canvas(800, 500, (9, 11, 24))  # opaque, as Tk knows no premultiplied colours
image = Image.frombuffer("RGBA", canvas.size, canvas.buffer)  # which shares its pixels
photo = ImageTk.PhotoImage(image)
label = tkinter.Label(root, image=photo, borderwidth=0)
label.pack()


def follow(event):
    sparks.position = event.x, event.y


def frame(before):
    now = time.perf_counter()
    world.update(now - before)
    canvas.clear()
    world.draw(canvas)
    photo.paste(image)
    root.after(10, frame, now)


label.bind("<Motion>", follow)
frame(time.perf_counter())
root.mainloop()
