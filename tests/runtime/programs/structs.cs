// Structs are copied: by assignment, into and out of calls, and inside other structs and arrays.
using System;

struct Point
{
    public int X, Y;
    public Point(int x, int y) { X = x; Y = y; }
    public void Move(int by) { X += by; Y += by; }
    public void Reset() { this = default(Point); }
    public static Point operator +(Point a, Point b) => new Point(a.X + b.X, a.Y + b.Y);
    public override string ToString() => "(" + X + "," + Y + ")";
}

struct Colour { public byte R, G, B; }

struct Empty { }

struct Label
{
    public byte Layer;
    public string Text;
    public Point At;
    public Colour Ink;
    public double Angle;
    public override string ToString() => Layer + Text + At + Ink.R + Ink.G + Ink.B + "@" + Angle;
}

class Canvas
{
    public Label Title;
    public readonly Point Origin = new Point(1, 1);
    public Point Size { get; set; }
}

static class Structs
{
    static Point shared;

    static Label Shouted(Label label, Empty unused, Colour ink)
    {
        label.Text += "!";
        label.At.Move(100);
        label.Ink = ink;
        return label;
    }

    static Point MoveShared() { shared.Move(5); return shared; }

    static void Main()
    {
        Point a = new Point(1, 2), b = a;
        b.Move(10);
        a = new Point(a.Y, a.X);
        Console.WriteLine(a + " " + b + " " + (a + b));
        Console.WriteLine(shared + MoveShared() + shared);

        var canvas = new Canvas { Title = new Label { Layer = 2, Text = "hi", Angle = 0.5 } };
        canvas.Origin.Move(3);
        canvas.Size.Move(3);
        canvas.Title.At.Move(3);
        Console.WriteLine(canvas.Origin + " " + canvas.Size + " " + canvas.Title);

        var inks = new Colour[3];
        for (byte i = 0; i < 3; i++) inks[i] = new Colour { R = i, G = 7, B = (byte)(9 - i) };
        inks[1] = inks[2];
        foreach (Colour ink in inks) Console.WriteLine(Shouted(canvas.Title, new Empty(), ink));
        Console.WriteLine(canvas.Title);
        b.Reset();
        Console.WriteLine(a.X > 0 ? b : a);
    }
}
