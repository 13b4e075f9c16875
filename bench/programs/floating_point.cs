// Double-precision arithmetic: the Mandelbrot set, and planets under gravity.
using System;

class Planet
{
    public double X, Y, SpeedX, SpeedY, Mass;
}

static class FloatingPoint
{
    static long Mandelbrot(int size)
    {
        long steps = 0;
        for (int row = 0; row < size; row++)
            for (int column = 0; column < size; column++)
            {
                double real = 3.0 * column / size - 2, imaginary = 2.0 * row / size - 1, x = 0, y = 0;
                for (int i = 0; i < 200 && x * x + y * y < 4; i++, steps++)
                {
                    double next = x * x - y * y + real;
                    y = 2 * x * y + imaginary;
                    x = next;
                }
            }
        return steps;
    }

    static void Advance(Planet[] planets, double time)
    {
        foreach (Planet planet in planets)
            foreach (Planet other in planets)
            {
                if (other == planet) continue;
                double dx = other.X - planet.X, dy = other.Y - planet.Y;
                double squared = dx * dx + dy * dy;
                double pull = time * other.Mass / (squared * Math.Sqrt(squared));
                planet.SpeedX += dx * pull;
                planet.SpeedY += dy * pull;
            }
        foreach (Planet planet in planets)
        {
            planet.X += planet.SpeedX * time;
            planet.Y += planet.SpeedY * time;
        }
    }

    static void Main()
    {
        var planets = new Planet[6];
        planets[0] = new Planet { Mass = 1 };
        for (int i = 1; i < planets.Length; i++)
            planets[i] = new Planet { X = i, SpeedY = Math.Sqrt(1.0 / i), Mass = 1e-5 };
        for (int step = 0; step < 360000; step++) Advance(planets, 0.001);
        Console.WriteLine(Mandelbrot(700) + " " + planets[3].X.ToString("F8"));
    }
}
