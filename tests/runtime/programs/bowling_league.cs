// Simulates a night of tenpin bowling with a seeded generator, and scores it.
using System;
using System.Collections.Generic;
using System.Linq;

class Game
{
    readonly List<int> rolls = new List<int>();

    public Game(Func<int, int> roll)
    {
        for (int frame = 1; frame <= 10; frame++)
        {
            int first = Record(roll(10));
            if (first == 10 && frame < 10) continue;
            int second = Record(roll(first == 10 ? 10 : 10 - first));
            if (frame == 10 && first + second >= 10) Record(roll(first == 10 && second < 10 ? 10 - second : 10));
        }
    }

    int Record(int pins)
    {
        rolls.Add(pins);
        return pins;
    }

    public IEnumerable<int> Frames()
    {
        for (int frame = 0, i = 0; frame < 10; frame++)
        {
            int two = rolls[i] + rolls[i + 1];
            yield return two >= 10 ? two + rolls[i + 2] : two;
            i += rolls[i] == 10 ? 1 : 2;
        }
    }

    public int Score => Frames().Sum();
}

static class BowlingLeague
{
    static void Main()
    {
        Console.WriteLine("perfect " + new Game(standing => standing).Score);
        Console.WriteLine("all fives " + new Game(standing => 5).Score);

        var random = new Random(22);
        var lanes = new[] { 0.55, 0.7, 0.85, 0.93 }.Select((skill, index) => new {
            Name = "lane " + (index + 1),
            Games = Enumerable.Range(0, 3).Select(night => new Game(
                standing => Enumerable.Range(0, standing).Count(pin => random.NextDouble() < skill))).ToList()
        }).ToList();

        foreach (var lane in lanes.OrderByDescending(l => l.Games.Sum(game => game.Score)))
        {
            Game best = lane.Games.OrderBy(game => game.Score).Last();
            Console.WriteLine("{0} mean {1,6:F1} best {2,3}: {3}", lane.Name,
                              lane.Games.Average(game => game.Score), best.Score, string.Join(" ", best.Frames()));
        }
    }
}
