// Interface and virtual calls whose target keeps changing: a signal passes through a rack of stages.
using System;
using System.Collections.Generic;

interface IStage
{
    bool Enabled { get; }
    int Process(int sample);
}

abstract class Stage : IStage
{
    public virtual bool Enabled => true;
    public abstract int Process(int sample);
}

class Gain : Stage
{
    public int Percent { get; set; }
    public override int Process(int sample) => sample * Percent / 100;
}

class Clip : Stage
{
    public override int Process(int sample) => sample > 9000 ? 9000 : sample < -9000 ? -9000 : sample;
}

class Smooth : Stage
{
    int previous;
    public override int Process(int sample) => previous = (3 * previous + sample) / 4;
}

class Echo : IStage
{
    readonly int[] delayed = new int[64];
    int position;

    public bool Enabled => delayed.Length > 0;

    public int Process(int sample)
    {
        position = (position + 1) % delayed.Length;
        return delayed[position] = sample + delayed[position] / 2;
    }
}

class Rack : IStage
{
    readonly IList<IStage> stages;

    public Rack(params IStage[] stages) { this.stages = new List<IStage>(stages); }

    public bool Enabled => stages.Count > 0;

    public int Process(int sample)
    {
        for (int i = 0; i < stages.Count; i++)
        {
            IStage stage = stages[i];
            if (stage.Enabled) sample = stage.Process(sample);
        }
        return sample;
    }
}

static class Interfaces
{
    static void Main()
    {
        IStage rack = new Rack(new Gain { Percent = 150 }, new Rack(new Echo(), new Clip(), new Smooth()),
                               new Rack(), new Gain { Percent = 80 }, new Echo());
        long checksum = 0;
        for (int i = 0; i < 1800000; i++) checksum = checksum * 3 + rack.Process(i * 131 % 20001 - 10000);
        Console.WriteLine(checksum);
    }
}
