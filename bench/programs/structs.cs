// Small structs passed and returned by value: rays cast at a row of spheres.
using System;

struct Vector
{
    public readonly double X, Y, Z;

    public Vector(double x, double y, double z) { X = x; Y = y; Z = z; }

    public static Vector operator +(Vector a, Vector b) => new Vector(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vector operator -(Vector a, Vector b) => new Vector(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vector operator *(Vector a, double k) => new Vector(a.X * k, a.Y * k, a.Z * k);
    public double Dot(Vector other) => X * other.X + Y * other.Y + Z * other.Z;
    public Vector Unit() => this * (1 / Math.Sqrt(Dot(this)));
}

struct Ray
{
    public Vector Origin, Direction;
}

struct Sphere
{
    public Vector Centre;
    public double Radius;

    public double Distance(Ray ray)
    {
        Vector offset = Centre - ray.Origin;
        double along = offset.Dot(ray.Direction);
        double inside = along * along - offset.Dot(offset) + Radius * Radius;
        return inside < 0 ? -1 : along - Math.Sqrt(inside);
    }
}

static class Structs
{
    static double Brightness(Sphere[] scene, Ray ray, int bounces)
    {
        double nearest = double.MaxValue;
        Sphere hit = default(Sphere);
        foreach (Sphere sphere in scene)
        {
            double distance = sphere.Distance(ray);
            if (distance > 1e-6 && distance < nearest) { nearest = distance; hit = sphere; }
        }
        if (hit.Radius == 0 || bounces == 0) return 0.5 + ray.Direction.Y / 2;
        Vector point = ray.Origin + ray.Direction * nearest, normal = (point - hit.Centre).Unit();
        Vector onward = ray.Direction - normal * (2 * normal.Dot(ray.Direction));
        return 0.8 * Brightness(scene, new Ray { Origin = point, Direction = onward }, bounces - 1);
    }

    static void Main()
    {
        const int Size = 880;
        var scene = new Sphere[8];
        for (int i = 0; i < scene.Length; i++)
            scene[i] = new Sphere { Centre = new Vector(i - 3.5, i % 3 - 1, 5 + i % 2), Radius = 0.8 };
        long total = 0;
        for (int y = 0; y < Size; y++)
            for (int x = 0; x < Size; x++)
            {
                var ray = new Ray { Direction = new Vector(x - Size / 2, y - Size / 2, Size).Unit() };
                total += (int)(255 * Brightness(scene, ray, 4));
            }
        Console.WriteLine(total);
    }
}
